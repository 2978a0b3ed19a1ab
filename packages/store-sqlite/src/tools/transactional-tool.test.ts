import { fork } from "node:child_process";
import { once } from "node:events";
import { defineAgent, image, receipt, SafetyError, TransientError } from "@nonoka/core";
import { eraseToolKeys, pruneToolKeys, transactionalTool } from "@nonoka/store-sqlite";
import { byTurn, calls, crashTest, scriptedModel } from "@nonoka/testing";
import Sqlite from "better-sqlite3";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { attempt, runPay } from "../../../store-postgres/test/tool-fixtures.js";
import { newPath } from "../../test/files.js";

const INSERT = "INSERT INTO ledger VALUES ('paid')";

function shop(path = newPath()) {
  const db = new Sqlite(path);
  onTestFinished(() => void db.close());
  db.exec(`
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS ledger (note TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS late (id PRIMARY KEY, parent REFERENCES late DEFERRABLE INITIALLY DEFERRED)`);
  return {
    db,
    ledger: () => db.prepare("SELECT note FROM ledger").pluck().all(),
    /** Writes to the ledger, and then does the rest. */
    paying: (rest = () => "ok", more = {}) =>
      transactionalTool({
        db,
        name: "pay",
        description: "",
        run: (_, { tx }) => tx.prepare(INSERT).run() && rest(tx, db),
        ...more,
      }),
    child: (point) => once(fork(new URL("../../test/pay-child.mjs", import.meta.url), [path, "key", point]), "exit"),
  };
}

function swallow(work) {
  try {
    work();
  } catch {}
}

describe("transactionalTool", () => {
  it("erases one owner's keys", async () => {
    const { db, paying } = shop();
    for (const whose of [{ owner: "ann", tenant: "acme" }, { owner: "ann" }, { owner: "bob", tenant: "acme" }, {}])
      await runPay(paying(), whose);
    await expect(eraseToolKeys({ db, owner: "ann" })).rejects.toThrow("tenant: null");
    expect(await eraseToolKeys({ db, owner: "ann", tenant: "acme" })).toBe(1);
    expect(await eraseToolKeys({ db, owner: "ann", tenant: null })).toBe(1);
    expect(db.prepare("SELECT owner FROM nonoka_tool_keys ORDER BY owner").pluck().all()).toEqual([null, "bob"]);
  });

  it("passes crashTest", async () => {
    await crashTest(() => {
      const { db, paying, ledger } = shop();
      return {
        agent: defineAgent({
          name: "shop",
          model: "scripted/m",
          tools: [paying(undefined, { db: (deps) => deps.db })],
        }),
        deps: { db },
        providers: [scriptedModel(byTurn([calls("pay"), "Done."]))],
        prompt: "Go",
        effects: ledger,
      };
    });
  });

  it.each([
    ["inside", "paid"],
    ["after", "child"],
  ])("writes once if a process is killed %s its transaction", async (point, writer) => {
    const { paying, ledger, child } = shop();
    expect(await child(point)).toEqual([null, "SIGKILL"]);
    const pay = paying(() => "paid");
    expect(await attempt(pay, "key")).toBe(writer);
    expect(await ledger()).toEqual([writer]);
  });

  it("writes once for processes that race", async () => {
    const { ledger, child } = shop();
    expect(await Promise.all([1, 2, 3].map(() => child("never")))).toEqual([1, 2, 3].map(() => [0, null]));
    expect(ledger()).toEqual(["child"]);
  });

  it.each([
    ["throws", () => JSON.parse("{"), "JSON"],
    ["commits", (tx) => swallow(() => tx.prepare("/* a */ -- b\n end").run()), "cannot begin, commit or roll back"],
    ["rolls back through the database", (_, db) => void db.exec("ROLLBACK"), "was ended"],
    ["breaks a deferred constraint", (tx) => tx.prepare("INSERT INTO late VALUES (1, 2)").run(), "FOREIGN KEY"],
    ["returns a promise", (tx) => Promise.resolve().then(() => tx.prepare(INSERT).run()), "returned a promise"],
    [
      "goes on after SQLite has rolled back",
      (tx) => {
        const insert = tx.prepare(INSERT);
        swallow(() => tx.prepare("INSERT OR ROLLBACK INTO ledger VALUES (NULL)").run());
        insert.run();
      },
      "has ended this call's transaction",
    ],
  ])("rolls back a tool that %s, and lets the model call again", async (_, rest, text) => {
    const { paying, ledger } = shop();
    const { status, told } = await runPay(paying(rest), { times: 2 });
    expect([status, ...told]).toEqual(["completed", expect.stringContaining(text), expect.stringContaining(text)]);
    expect(ledger()).toEqual([]);
  });

  it("pauses for a tool that commits through the database, and does not run it again", async () => {
    const { paying, ledger } = shop();
    expect((await runPay(paying((_, db) => void db.exec("COMMIT")))).status).toBe("paused");
    expect(ledger()).toEqual(["paid"]);
  });

  it("keeps the meaning of SafetyError and TransientError", async () => {
    const { paying, ledger } = shop();
    const failingOnce = (error) => paying(vi.fn().mockThrowOnce(error));
    expect((await runPay(failingOnce(new SafetyError("Stop.")))).reason).toBe("safety");
    expect((await runPay(failingOnce(new TransientError("Soon.")))).told).toEqual(["null"]);
    expect(ledger()).toEqual(["paid"]);
  });

  it("refuses an async run, and a statement that is kept for later", async () => {
    const { paying } = shop();
    expect(() => paying(undefined, { run: async () => {} })).toThrow("not async");
    const keep = vi.fn((tx) => ({ toJSON: () => null, insert: tx.prepare(INSERT).safeIntegers() }));
    await attempt(paying(keep), "key");
    expect(() => keep.mock.results[0].value.insert.run()).toThrow("has ended");
  });

  it.each(["the same", "another"])("waits for a transaction on %s connection, and does not join it", async (which) => {
    const { db, paying, ledger } = shop();
    const holder = which === "another" ? shop(db.name).db : db;
    holder.exec("BEGIN IMMEDIATE; INSERT INTO ledger VALUES ('other')");
    const waiting = attempt(paying(), "key");
    holder.exec("ROLLBACK");
    await waiting;
    expect(ledger()).toEqual(["paid"]);
  });

  it("gives up on a lock that is never released, with no doubt", async () => {
    const { db, paying } = shop();
    shop(db.name).db.exec("BEGIN IMMEDIATE");
    db.pragma("busy_timeout = 1");
    expect((await runPay(paying())).told).toEqual([expect.stringMatching(/nothing happened.*another transaction/)]);
  });

  it("syncs its commit, and leaves the connection's settings as they were", async () => {
    const { db, paying } = shop();
    db.exec("PRAGMA synchronous = OFF; PRAGMA busy_timeout = 1234");
    const settings = () => ["synchronous", "busy_timeout"].map((name) => db.pragma(name, { simple: true }));
    expect(await attempt(paying(settings), "key")).toEqual([3, 1234]);
    expect(settings()).toEqual([0, 1234]);
  });

  it.each([
    ["query_only = ON", "readonly"],
    ["journal_mode = MEMORY", "Use WAL"],
  ])("does not run with %s", async (pragma, text) => {
    const { db, paying } = shop();
    db.pragma(pragma);
    expect((await runPay(paying())).told).toEqual([expect.stringContaining(text)]);
  });

  it("gives every attempt the same result", async () => {
    const { paying } = shop();
    for (const result of [undefined, "a\0b", receipt({ result: [image({ data: "AAAA", mediaType: "image/png" })] })])
      for (const rest of [() => result, () => "second"])
        expect(await attempt(paying(rest), `\0${typeof result}`)).toEqual(result);
  });

  it("prunes old keys only", async () => {
    const { db, paying } = shop();
    expect(await pruneToolKeys({ db, olderThan: "30d" })).toBe(0);
    const recent = await attempt(paying(Math.random), "recent");
    db.exec(`
      WITH RECURSIVE each(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM each WHERE n < 2500)
      INSERT INTO nonoka_tool_keys SELECT n, 'pay', NULL, NULL, n, '{}' FROM each`);
    expect(await pruneToolKeys({ db, olderThan: "30d" })).toBe(2500);
    expect(await attempt(paying(), "recent")).toBe(recent);
  });
});
