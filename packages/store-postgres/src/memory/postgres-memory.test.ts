import { migratePostgres, postgresMemory } from "@nonoka/store-postgres";
import { sqliteMemory } from "@nonoka/store-sqlite";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { failure } from "../../test/fixtures.js";
import { hasPostgres, type PostgresServer, startPostgres } from "../../test/postgres-server.js";

describe.skipIf(!hasPostgres)("postgresMemory", () => {
  let server: PostgresServer;
  beforeAll(async () => {
    server = await startPostgres();
  });
  afterAll(() => server.stop());

  function open(options = {}) {
    const memory = postgresMemory(options.pool ? options : { url: server.url, ...options });
    onTestFinished(() => memory.close());
    return memory;
  }

  it("keeps a NUL anywhere, and names as long as the limit, through a crash of the server", async () => {
    const long = String.fromCharCode(...Array.from({ length: 999 }, (_, i) => 0x4e00 + ((i * 7919) % 20_000)));
    const [scope, id] = [`\0${long}`, `${long}\0`];
    const entry = await open().add(scope, { id, text: "tea\0\u00010", metadata: { "\0": "\0" } });
    await server.restart();
    const memory = open();
    expect(await memory.search(scope, "\0tea")).toEqual([entry]);
    expect((await memory.list(long)).entries).toEqual([]);
    expect(await memory.delete(scope, id)).toBe(true);
  });

  it("ranks as SQLite does", async () => {
    const backends = [open(), sqliteMemory({ path: ":memory:" })];
    let seed = 1;
    function random(below) {
      seed = (seed * 48_271) % 2_147_483_647;
      return seed % below;
    }
    const words = (most) => Array.from({ length: 1 + random(most) }, () => `w${random(1 + random(40))}`).join(" ");
    for (let i = 0; i < 150; i++) {
      const entry = { id: String(random(120)), text: words(12) };
      for (const memory of backends) await memory.add("ranked", entry);
    }
    for (let i = 0; i < 50; i++) {
      const query = words(5);
      const [ours, theirs] = await Promise.all(backends.map((memory) => memory.search("ranked", query)));
      expect(ours.map(({ id }) => id)).toEqual(theirs.map(({ id }) => id));
    }
    await backends[1].close();
  });

  it("reads no more pages for a search when other scopes have many entries with its words", async () => {
    const pool = new pg.Pool({ connectionString: server.url });
    onTestFinished(() => pool.end());
    const memory = open({ pool, schema: "crowded" });
    for (const text of ["green tea", "black tea"]) await memory.add("ann", { text });
    await Promise.all(Array.from({ length: 100 }, (_, i) => memory.add(`other ${i}`, { text: "green tea" })));
    await server.sql(`
      INSERT INTO crowded.memories (scope_digest, id_digest, created_at, term_count, scope, id, text, terms)
      SELECT scope_digest, int4send(n), created_at, term_count, scope, n, text, terms
      FROM crowded.memories, generate_series(1, 300) n WHERE scope <> 'ann'`);

    const sent = vi.spyOn(pg.Client.prototype, "query");
    expect(await memory.search("ann", "green tea")).toHaveLength(2);
    const [begin, search] = sent.mock.calls.map(([config]) => config);
    sent.mockRestore();
    for (const before of ["SELECT 1", "ANALYZE"]) {
      await server.sql(before);
      const client = await pool.connect();
      await client.query(begin.text);
      const { rows } = await client.query(`EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) ${search.text}`, search.values);
      client.release(true);
      const { Plan } = rows[0]["QUERY PLAN"][0];
      expect(Plan["Shared Hit Blocks"] + Plan["Shared Read Blocks"]).toBeLessThan(50);
    }
  });

  it("works for a role that cannot create tables", async () => {
    await server.sql("CREATE ROLE app LOGIN PASSWORD 'secret'");
    await migratePostgres({ url: server.url, schema: "granted", grantTo: "app" });
    const memory = open({ url: server.url.replace("//postgres", "//app"), schema: "granted" });
    for (const text of ["tea", "coffee"]) await memory.add("ann", { id: "drink", text });
    expect(await memory.search("ann", "coffee")).toHaveLength(1);
  });

  it("stops writing once a newer Nonoka has migrated the schema", async () => {
    const memory = open({ schema: "newer" });
    await memory.add("ann", { text: "tea" });
    await server.sql("UPDATE newer.schema_version SET version = 99");
    expect((await failure(memory.add("ann", { text: "coffee" }))).code).toBe("format_too_new");
  });

  it("refuses a cursor that it did not give", async () => {
    expect((await failure(open().list("ann", { cursor: "x" }))).code).toBe("invalid_argument");
  });
});
