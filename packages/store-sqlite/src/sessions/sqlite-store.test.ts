import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { sqliteStore } from "@nonoka/store-sqlite";
import { storeConformance } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import {
  ALL,
  acquired,
  claim,
  FENCED,
  journal,
  LONG_MS,
  OK,
  post,
  start,
  write,
} from "../../../testing/src/conformance/store-fixtures.js";
import { newPath, openRaw, openStore } from "../../test/files.js";

describe("sqliteStore conformance", () => {
  for (const { name, run } of storeConformance(() => sqliteStore({ path: newPath() }))) it(name, run);
});

describe("sqliteStore", () => {
  it("writes one page of records and one of their index for an ordinary append", async () => {
    const path = newPath();
    const store = openStore({ path });
    await start(store, "s");
    const before = statSync(`${path}-wal`).size;
    await store.append("s", write("a", 1, ["second", "third"]));
    expect(statSync(`${path}-wal`).size - before).toBe(2 * (24 + 2048));
  });

  it("packs the appends that many sessions make at once into few pages", async () => {
    const path = newPath();
    const store = openStore({ path });
    const sessions = Array.from({ length: 100 }, (_, n) => `s${n}`);
    for (const id of sessions) await start(store, id, { records: ["x".repeat(1500)] });
    openRaw(path).exec("PRAGMA wal_checkpoint(TRUNCATE)");
    const receipts = await Promise.all(sessions.map((id) => store.append(id, write("a", 1, ["second"]))));
    expect(receipts).toEqual(sessions.map(() => ({ status: "ok", unread: 0 })));
    expect(statSync(`${path}-wal`).size / (24 + 2048)).toBeLessThan(20);
  });

  it("sees what another connection did between two appends", async () => {
    const path = newPath();
    const [store, other] = [openStore({ path }), openStore({ path })];
    for (const id of ["posted", "taken", "released", "repeated", "overtaken"]) await start(store, id);
    await post(other, "posted", "e1");
    await other.acquire("taken", claim("b", { replace: "a" }));
    await other.release("released", "a");
    await other.append("repeated", write("a", 1, ["second"]));
    await other.append("overtaken", write("a", 1, ["x", "y"]));

    const append = (id: string) => store.append(id, write("a", 1, ["second"]));
    expect(await append("posted")).toEqual({ ...OK, unread: 1 });
    expect(await append("repeated")).toEqual(OK);
    for (const id of ["taken", "released", "overtaken"]) expect(await append(id)).toEqual(FENCED);
    expect(await journal(store, "overtaken")).toEqual(["first", "x", "y"]);
  });

  it("leaves no gap after an append that was rolled back", async () => {
    const path = newPath();
    const store = openStore({ path });
    await start(store, "s");
    openRaw(path).exec(
      "CREATE TRIGGER refuse BEFORE UPDATE OF length ON sessions WHEN new.length = 2 BEGIN SELECT raise(ABORT, 'no'); END",
    );
    await expect(store.append("s", write("a", 1, ["second"], { sync: true }))).rejects.toThrow("cannot be used");
    expect(await store.append("s", write("a", 2, ["third"]))).toEqual(FENCED);
    expect(await store.read("s", 0, ALL)).toEqual({ records: ["first"], length: 1 });
  });

  it("clears expired tombstones and early inboxes as other sessions are used", async () => {
    const path = newPath();
    const before = openStore({ path });
    const leave = async (id: string, keepMs: number) => {
      await before.acquire(id, claim("a"));
      await before.delete(id, "a", { text: "gone", keepMs });
      await before.post(id, { id: "e1", text: "early", keepMs });
    };
    await Promise.all([leave("kept", LONG_MS), ...Array.from({ length: 250 }, (_, i) => leave(`s${i}`, 50))]);
    await before.acquire("s0", claim("b"));
    await sleep(60);

    const store = openStore({ path });
    for (let i = 0; i < 3; i++) expect(await store.acquire("other", claim("a"))).toEqual(acquired(0));
    const column = (sql: string) => openRaw(path).prepare(sql).pluck().all();
    expect(column("SELECT id FROM session_tombstones")).toEqual([expect.not.stringContaining("kept")]);
    expect(column("SELECT id FROM sessions ORDER BY id")).toEqual(["kept", "other", "s0"]);
    expect(column("SELECT count(*) FROM session_inbox")).toEqual([1]);
    expect(await store.append("s0", write("b", 0, ["first"]))).toEqual(OK);
    expect(await store.acquire("kept", claim("c"))).toMatchObject({ tombstone: "gone" });
  });

  it("keeps a record of 32 MB", async () => {
    const store = openStore({ path: newPath() });
    const record = "汉x".repeat(8 * 1024 * 1024);
    await start(store, "s", { records: [record] });
    expect((await journal(store, "s"))[0] === record).toBe(true);
  });
});
