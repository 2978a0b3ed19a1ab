import { postgresMemory, postgresStore } from "@nonoka/store-postgres";
import { memoryConformance, storeConformance } from "@nonoka/testing";
import pg from "pg";
import { afterAll, beforeAll, describe, it } from "vitest";
import { hasPgBouncer, hasPostgres, startPgBouncer, startPostgres } from "../test/postgres-server.js";

describe.skipIf(!hasPostgres)("conformance", () => {
  let [server, bouncer, pool] = [];
  let schemas = 0;

  beforeAll(async () => {
    server = await startPostgres();
    bouncer = hasPgBouncer && (await startPgBouncer(server));
    pool = new pg.Pool({
      connectionString: server.url,
      options: "-c default_transaction_isolation=serializable -c search_path=pg_catalog -c bytea_output=escape",
      types: { getTypeParser: () => () => "parsed" },
    });
  });
  afterAll(async () => {
    await pool.end();
    if (bouncer) bouncer.stop();
    await server.stop();
  });

  for (const [name, target, canRun = true] of [
    ["a url", () => ({ url: server.url })],
    ["a pool with settings of its own", () => ({ pool })],
    ["PgBouncer's transaction pooling", () => ({ url: bouncer.url }), hasPgBouncer],
  ]) {
    describe.skipIf(!canRun)(`with ${name}`, () => {
      const options = () => ({ ...target(), schema: `test_${schemas++}` });
      for (const { name, run } of storeConformance(() => postgresStore(options()))) it(`postgresStore ${name}`, run);
      for (const { name, run } of memoryConformance(() => postgresMemory(options()))) it(`postgresMemory ${name}`, run);
    });
  }
});
