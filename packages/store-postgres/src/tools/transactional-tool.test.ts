import { defineAgent, file, image, receipt, SafetyError, TransientError, tool, toolResponse } from "@nonoka/core";
import { eraseToolKeys, pruneToolKeys, transactionalTool } from "@nonoka/store-postgres";
import { byTurn, calls, crashTest, scriptedModel } from "@nonoka/testing";
import pg from "pg";
import { afterAll, beforeAll, beforeEach, describe, expect, it, vi } from "vitest";
import { failure } from "../../test/fixtures.js";
import { hasPgBouncer, hasPostgres, startPgBouncer, startPostgres } from "../../test/postgres-server.js";
import { attempt, runPay } from "../../test/tool-fixtures.js";

const INSERT = "INSERT INTO ledger VALUES ('paid')";
const ROUTES = hasPgBouncer ? ["directly", "through PgBouncer"] : ["directly"];

describe.skipIf(!hasPostgres).each(ROUTES)("transactionalTool %s", (route) => {
  let [server, bouncer, pool] = [];
  beforeAll(async () => {
    server = await startPostgres();
    bouncer = route === "directly" ? undefined : await startPgBouncer(server);
    pool = new pg.Pool({ connectionString: (bouncer ?? server).url });
    await server.sql(`
      CREATE TABLE ledger (note text);
      CREATE TABLE late (id int UNIQUE DEFERRABLE INITIALLY DEFERRED);
      CREATE TABLE counters AS SELECT generate_series(1, 2) AS id, 0 AS n`);
  });
  afterAll(async () => {
    await pool.end();
    bouncer?.stop();
    await server.stop();
  });
  beforeEach(() => server.sql("TRUNCATE ledger").then(() => {}));

  const ledger = async () => (await server.sql("SELECT note FROM ledger")).map(({ note }) => note);
  /** Writes to the ledger, and then does the rest. */
  const paying = (rest = () => "ok", more = {}) =>
    transactionalTool({
      pool,
      name: "pay",
      description: "",
      run: async (_, ctx) => (await ctx.tx.query(INSERT)) && rest(ctx.tx, ctx),
      ...more,
    });
  const sleepers = () => server.sql("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'");

  it.each(["read committed", "serializable"])("writes once for many attempts at once, when %s", async (isolation) => {
    const pay = paying(() => Math.random(), { isolation });
    const results = await Promise.all(Array.from({ length: 20 }, () => attempt(pay, `many\0${isolation}`)));
    expect(new Set(results).size).toBe(1);
    expect(await ledger()).toEqual(["paid"]);
  });

  it.each([
    ["returns", () => "ok"],
    ["throws", () => Promise.reject(new Error("No."))],
  ])("passes crashTest if it %s", async (_, rest) => {
    await crashTest(async () => {
      await server.sql("TRUNCATE ledger");
      return {
        agent: defineAgent({ name: "shop", model: "scripted/m", tools: [paying(rest)] }),
        providers: [scriptedModel(byTurn([calls("pay"), "Done."]))],
        prompt: "Go",
        effects: ledger,
        verify: (result) => expect(result.status).toBe("completed"),
      };
    });
  });

  const swallowing = (sql) => (tx) => tx.query(sql).catch(() => "fine");
  it.each([
    ["throws", () => Promise.reject(new Error("No funds.")), "No funds."],
    ["swallows an SQL error", swallowing("SELECT 1 / 0"), "division by zero"],
    ["does not await a query that fails", (tx) => void tx.query("SELECT 1 / 0"), "division by zero"],
    ["commits", swallowing("/* a /* b */ */ -- c\n ;Commit"), "cannot begin, commit or roll back"],
    ["rolls back", swallowing("ROLLBACK AND CHAIN"), "cannot begin, commit or roll back"],
    ["commits in a second statement", swallowing("SELECT 1; COMMIT"), "multiple commands"],
    ["commits in a block", swallowing("DO $$ BEGIN COMMIT; END $$"), "invalid transaction termination"],
    ["breaks a deferred constraint", (tx) => tx.query("INSERT INTO late VALUES (1), (1)").then(() => 1), "duplicate"],
    ["turns off syncing", (tx) => tx.query("SET LOCAL synchronous_commit = off").then(() => 1), "synchronous_commit"],
    ["returns what cannot be stored", () => ({ row: Promise.resolve() }), "result.row is a promise"],
  ])("rolls back a tool that %s, and lets the model call again", async (_, rest, text) => {
    const { status, told } = await runPay(paying(rest), { times: 2 });
    expect(status).toBe("completed");
    expect(told).toEqual([1, 2].map(() => expect.stringContaining(text)));
    expect(told[0]).toContain("nothing happened");
    expect(await ledger()).toEqual([]);
  });

  it("lets a tool go on from a savepoint", async () => {
    const pay = paying(async (tx) => {
      await tx.query("SAVEPOINT a");
      await tx.query("SELECT 1 / 0").catch(() => tx.query("ROLLBACK TO SAVEPOINT a"));
      return (await tx.query({ text: "SELECT $1::int", rowMode: "array" }, [7])).rows;
    });
    expect(await attempt(pay, "savepoint")).toEqual([[7]]);
    expect(await ledger()).toEqual(["paid"]);
  });

  it("keeps the meaning of SafetyError and TransientError", async () => {
    expect((await runPay(paying(() => Promise.reject(new SafetyError("Stop."))))).reason).toBe("safety");
    const flaky = vi.fn().mockRejectedValueOnce(new TransientError("Soon.")).mockReturnValue("ok");
    expect((await runPay(paying(flaky))).told).toEqual(["ok"]);
    expect(await ledger()).toEqual(["paid"]);
  });

  it("refuses tx once the tool has returned", async () => {
    const keep = vi.fn();
    await runPay(paying(keep));
    await expect(keep.mock.calls[0][0].query(INSERT)).rejects.toThrow("has ended");
    expect(await ledger()).toEqual(["paid"]);
  });

  it("runs the loser of a deadlock again, even if it hides the error", async () => {
    let holders = 0;
    const crossing = (first, second) =>
      paying(async (tx) => {
        const add = (id) => tx.query("UPDATE counters SET n = n + 1 WHERE id = $1", [id]);
        await add(first);
        holders++;
        await vi.waitUntil(() => holders >= 2, 30_000);
        await add(second).catch(() => {});
      });
    await Promise.all([attempt(crossing(1, 2), "left"), attempt(crossing(2, 1), "right")]);
    expect(await server.sql("SELECT n FROM counters")).toEqual([{ n: 2 }, { n: 2 }]);
  });

  it("rolls back at a timeout, with no doubt, and stops the statement", async () => {
    const pay = paying((tx) => tx.query("SELECT pg_sleep(600)"), { timeoutMs: 300, retry: { maxRetries: 0 } });
    expect(await runPay(pay)).toMatchObject({ status: "completed", told: [expect.stringContaining("timed out")] });
    await expect.poll(sleepers, { timeout: 30_000 }).toEqual([]);
    expect(await ledger()).toEqual([]);
  });

  it("rolls back at a cancel, and stops the statement", async () => {
    const cancel = new AbortController();
    const pay = paying(async (tx) => {
      await tx.query("SET LOCAL client_connection_check_interval = 0");
      await tx.query("SELECT pg_sleep(600)");
    });
    const running = runPay(pay, { signal: cancel.signal });
    await expect.poll(sleepers, { timeout: 30_000 }).toHaveLength(1);
    cancel.abort();
    expect((await running).status).toBe("cancelled");
    await expect.poll(sleepers, { timeout: 30_000 }).toEqual([]);
    expect(await ledger()).toEqual([]);
  });

  it("settles an attempt that the Runner cut off, so that it can never land", async () => {
    const hang = vi.fn(() => new Promise(() => {}));
    const pay = paying(hang, { retry: { maxRetries: 0 } });
    const { status, told } = await runPay({ ...pay, timeoutMs: 1000 });
    expect([status, ...told]).toEqual(["completed", expect.stringContaining("did not take effect")]);
    await expect(attempt(paying(), hang.mock.calls[0][1].idempotencyKey)).rejects.toThrow("given up");
    expect(await ledger()).toEqual([]);
  });

  it("gives every attempt the result that a plain tool would", async () => {
    const png = image({ data: new Uint8Array([1, 2]), mediaType: "image/png" });
    const pdf = file({ url: "https://example.com/a.pdf", mediaType: "application/pdf", filename: "a.pdf" });
    const results = [
      undefined,
      null,
      "a\0b\u0001",
      { at: new Date(0), big: 2n ** 70n, nan: Number.NaN, map: new Map([[1, png]]), bytes: Buffer.from("a") },
      { kind: "receipt", type: "image", marks: [["receipt", "value"]], value: [undefined] },
      png,
      receipt({ result: toolResponse({ data: { pdf }, attachments: [png], hasMore: true }), exitCode: 0 }),
    ];
    for (const [index, result] of results.entries()) {
      const plain = (run) => runPay(tool({ name: "pay", description: "", run }));
      const expected = (await plain(() => result)).messages.map(({ content }) => content);
      for (const rest of [() => result, () => "second"]) {
        const { messages } = await plain(() => attempt(paying(rest), `result ${index}`));
        expect(messages.map(({ content }) => content)).toEqual(expected);
      }
    }
  });

  it("erases one owner's keys", async () => {
    const options = { pool, schema: "erased" };
    const pay = paying(undefined, { schema: "erased" });
    for (const whose of [{ owner: "ann", tenant: "acme" }, { owner: "ann" }, { owner: "bob", tenant: "acme" }, {}])
      await runPay(pay, whose);
    expect(await eraseToolKeys({ ...options, owner: "ann", tenant: "acme" })).toBe(1);
    expect(await eraseToolKeys({ ...options, owner: "ann", tenant: null })).toBe(1);
    expect(await server.sql("SELECT owner FROM erased.tool_keys ORDER BY owner")).toEqual([
      { owner: "bob" },
      { owner: null },
    ]);
  });

  it("lets the tool take a role that has no right to the keys", async () => {
    const pay = paying((tx) => tx.query("SET LOCAL ROLE pg_monitor").then(() => "as another"));
    expect((await runPay(pay)).told).toEqual(["as another"]);
  });

  it("prunes old keys only", async () => {
    const pay = paying(() => Math.random(), { schema: "pruned" });
    const recent = await attempt(pay, "recent");
    await server.sql(
      "INSERT INTO pruned.tool_keys SELECT n, 'pay', NULL, NULL, n, '{}' FROM generate_series(1, 2500) n",
    );
    expect(await pruneToolKeys({ pool, schema: "pruned", olderThan: "30d" })).toBe(2500);
    expect(await attempt(pay, "recent")).toBe(recent);
    expect((await failure(pruneToolKeys({ pool, olderThan: 0 }))).code).toBe("invalid_argument");
  });

  it.each([{ recover() {} }, { execution: {} }, { run: undefined }, { timeoutMs: 0 }, { isolation: "x" }])(
    "refuses the option %o",
    (more) => expect(() => paying(undefined, more)).toThrow(Object.keys(more)[0]),
  );
});
