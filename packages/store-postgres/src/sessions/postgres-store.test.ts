import { postgresStore } from "@nonoka/store-postgres";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { ALL, claim, summary, write } from "../../../testing/src/conformance/store-fixtures.js";
import { openOn } from "../../test/fixtures.js";
import { hasPostgres, startPostgres } from "../../test/postgres-server.js";

describe.skipIf(!hasPostgres)("postgresStore", () => {
  let server = {};
  let schemas = 0;
  beforeAll(async () => {
    server = await startPostgres();
  });
  afterAll(() => server.stop());

  const fresh = (more) => ({ url: server.url, schema: `s${schemas++}`, ...more });
  const ids = (count) => Array.from({ length: count }, (_, index) => `s${index}`);

  /** A pool that keeps the statements that it sends. */
  function spiedPool() {
    const pool = new pg.Pool({ connectionString: server.url });
    const sent = [];
    pool.on("connect", (client) => {
      const { query } = client;
      client.query = (config) => sent.push(config) && query.call(client, config);
    });
    onTestFinished(() => pool.end());
    return { pool, sent };
  }

  it("sends the appends of many sessions in one statement, and so in one commit", async () => {
    const { pool, sent } = spiedPool();
    const { store } = openOn({ pool, schema: "shared" });
    await Promise.all(ids(100).map((id) => store.acquire(id, claim("a"))));
    await Promise.all(ids(100).map((id) => store.append(id, write("a", 0, ["one", "two"], { sync: true }))));
    expect(sent.filter(({ values }) => values?.[2]?.includes?.('"append"'))).toHaveLength(1);
    expect(
      await server.sql(
        "SELECT count(*)::int AS records, count(DISTINCT xmin::text)::int AS commits FROM shared.records",
      ),
    ).toEqual([{ records: 200, commits: 1 }]);
  });

  it("gives each session to one of many stores, which never deadlock, and loses none of their posts", async () => {
    const options = fresh();
    const stores = Array.from({ length: 6 }, () => openOn(options).store);
    const won = await Promise.all(
      stores.map(async (store, index) => {
        const order = index % 2 ? ids(50) : ids(50).reverse();
        const posts = order.map((id) => store.post(id, { id: `from ${index}`, text: "", keepMs: 60_000 }));
        const answers = await Promise.all(order.map((id) => store.acquire(id, claim(`token ${index}`))));
        await Promise.all(posts);
        return order.filter((_, at) => answers[at].status === "acquired");
      }),
    );
    expect(won.flat().sort()).toEqual(ids(50).sort());
    expect(await server.sql(`SELECT DISTINCT posted FROM ${options.schema}.sessions`)).toEqual([{ posted: 6 }]);
    expect(await server.sql("SELECT sum(deadlocks)::int AS n FROM pg_stat_database")).toEqual([{ n: 0 }]);
  });

  it("fails only the write that is bad, of those that go together", async () => {
    const { store } = openOn(fresh());
    const answers = await Promise.allSettled(["a", "\ud800", "b"].map((id) => store.acquire(id, claim("a"))));
    expect(answers.map(({ value, reason }) => value?.status ?? reason.code)).toEqual([
      "acquired",
      "invalid_argument",
      "acquired",
    ]);
  });

  it("reads and writes with the longest timeoutMs that it takes", async () => {
    const { store } = openOn(fresh({ timeoutMs: 2 ** 31 - 1 }));
    const records = Array.from({ length: 5000 }, (_, index) => `record ${index}`.padEnd(200));
    await store.acquire("s", claim("a"));
    expect(await store.append("s", write("a", 0, records))).toMatchObject({ status: "ok" });
    expect((await store.read("s", 0, ALL)).records).toEqual(records);
  });

  it("goes by the server's clock, whatever this machine's says", async () => {
    const { store } = openOn(fresh());
    await store.acquire("s", claim("a"));
    await store.acquire("later", claim("a"));
    await store.append(
      "later",
      write("a", 0, ["x"], { summary: summary({ wakeAt: Date.now() + 3_600_000 }), release: true }),
    );
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 86_400_000 });
    onTestFinished(() => void vi.useRealTimers());
    expect([(await store.acquire("s", claim("b"))).status, (await store.due({ limit: 10 })).rows]).toEqual([
      "busy",
      [],
    ]);
  });

  it("keeps a NUL in a title and a result, and a name that is too long for an index", async () => {
    const { runner, start } = openOn(fresh(), () => "a\0\u0001b\u00020");
    const owner = Array.from({ length: 1000 }, (_, index) => String.fromCodePoint(0x4e00 + index * 7)).join("");
    await start("s", "Go\0on", { owner });
    expect((await runner.listSessions({ owner })).sessions).toMatchObject([{ title: "Go\0on", owner }]);
    expect((await runner.getSession("s")).messages[2].content).toBe("a\0\u0001b\u00020");
  });

  it("forgets a finished session after retentionMs, with all of its rows, and keeps any that is still needed", async () => {
    const options = fresh({ retentionMs: 1500 });
    const { store, runner } = openOn(options);
    const keep = async (id, state) => {
      await store.acquire(id, claim("a"));
      await store.post(id, { id: "early", text: "x", keepMs: 60_000 });
      const blobs = [{ key: "k", data: new Uint8Array(9) }];
      await store.append(
        id,
        write("a", 0, ["x"], {
          summary: summary(state),
          snapshot: "x",
          blobs,
          consumed: id === "unread" ? undefined : 1,
          release: true,
        }),
      );
    };
    await Promise.all([
      keep("paused", { status: "paused" }),
      keep("waking", { status: "completed", wakeAt: 9e12 }),
      keep("unread", { status: "completed" }),
    ]);
    await keep("finished", { status: "completed" });
    await expect.poll(() => store.describe("finished"), { timeout: 20_000 }).toBeUndefined();
    expect((await runner.listSessions()).sessions.map(({ id }) => id).sort()).toEqual(["paused", "unread", "waking"]);

    const next = postgresStore(options);
    await next.due({ limit: 1 });
    await next.close();
    for (const table of ["sessions", "records", "snapshots", "blobs", "inbox"])
      expect(await server.sql(`SELECT count(*)::int AS n FROM ${options.schema}.${table}`)).toEqual([{ n: 3 }]);
  });

  it("lists and finds what is due by an index, however many sessions there are", async () => {
    const { pool, sent } = spiedPool();
    const { store } = openOn({ pool, schema: "many" });
    await store.describe("s");
    await server.sql(`
      INSERT INTO many.sessions (id, length, agent, owner, tenant, status, created_at, summary, wake_at, due_at)
      SELECT n, 1, 'a' || n % 5, 'o' || n % 999, 't' || n % 500, CASE WHEN n % 997 = 0 THEN 'paused' ELSE 'waiting' END, n, '', 9e12 + n, 9e12 + n
      FROM generate_series(1, 30000) n; ANALYZE many.sessions`);
    sent.length = 0;
    const filters = [
      {},
      { status: "paused" },
      { agent: "a1", status: "paused" },
      { agent: "none" },
      { owner: "o7" },
      { tenant: "t7", status: "paused" },
      { tenant: "t7" },
    ];
    for (const filter of filters) await store.list({ limit: 10, ...filter });
    await store.due({ limit: 10 });

    const rowsMet = (plan) =>
      Math.max(plan["Actual Rows"] + (plan["Rows Removed by Filter"] ?? 0), ...(plan.Plans ?? []).map(rowsMet));
    const queries = sent.filter(({ text }) => text.includes("LIMIT"));
    expect(queries).toHaveLength(8);
    for (const { text, values } of queries) {
      const [
        {
          "QUERY PLAN": [{ Plan }],
        },
      ] = await server.sql(`EXPLAIN (ANALYZE, FORMAT JSON) ${text}`, values);
      expect(rowsMet(Plan), text).toBeLessThan(100);
    }
  });
});
