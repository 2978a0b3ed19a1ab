import assert from "node:assert/strict";
import { withinLimit } from "@nonoka/core/store";
import {
  ALL,
  acquired,
  claim,
  FENCED,
  journal,
  ODD_NAMES,
  OK,
  type StoreChecks,
  same,
  start,
  summary,
  write,
} from "./store-fixtures.js";

export const journalChecks: StoreChecks = {
  async "reads records back in order, from any position"(store) {
    await start(store, "s");
    await start(store, "neighbour");
    await store.append("s", write("a", 1, ["b", "c"], { sync: true }));
    await store.append("s", write("a", 3, ["d"]));
    same(await journal(store, "s"), ["first", "b", "c", "d"]);
    same(await store.read("s", 1, { ...ALL, count: 2 }), { records: ["b", "c"], length: 4 });
    same(await store.read("s", 3, ALL), { records: ["d"], length: 4 });
    for (const from of [4, 99, 2 ** 32]) same(await store.read("s", from, ALL), { records: [], length: 4 });
    same(await store.read("unknown", 0, ALL), { records: [], length: 0 });
  },

  async "stops a read before the record that would pass its limit in UTF-8 bytes"(store) {
    // 2, 6, 4, 20 and 1 bytes.
    const records = ["ab", "汉字", "🙂", "x".repeat(20), "z"];
    await start(store, "s", { records });
    for (const [bytes, count] of [
      [7, 1],
      [8, 2],
      [11, 2],
      [12, 3],
      [31, 3],
      [32, 4],
      [33, 5],
    ] as const) {
      same(await store.read("s", 0, { count: 9, bytes }), { records: records.slice(0, count), length: 5 });
    }
    same((await store.read("s", 1, { count: 9, bytes: 10 })).records, ["汉字", "🙂"]);
    same((await store.read("s", 0, { count: 2, bytes: 33 })).records, ["ab", "汉字"]);
  },

  async "reads the first record however large it is"(store) {
    await start(store, "s", { records: ["汉".repeat(1000), "b", "c".repeat(1000)] });
    same((await store.read("s", 0, { count: 9, bytes: 1 })).records, ["汉".repeat(1000)]);
    same((await store.read("s", 2, { count: 9, bytes: 1 })).records, ["c".repeat(1000)]);
  },

  async "fills each page of a long journal whose records differ in size"(store) {
    const records = Array.from({ length: 700 }, (_, i) => `${i}`.padEnd(i % 97 ? 10 : 2500, "é"));
    await start(store, "s", { records });
    const limit = { count: 150, bytes: 6000 };
    for (let from = 0; from < records.length; ) {
      const expected = withinLimit(records.slice(from), limit, Buffer.byteLength);
      same(await store.read("s", from, limit), { records: expected, length: 700 });
      from += expected.length;
    }
  },

  async "gives the true length everywhere, whether or not the last append was synced"(store) {
    await start(store, "s");
    for (const [i, sync] of [true, false, false, true].entries()) {
      await store.append("s", write("a", 1 + i * 2, ["x", "y"], { sync }));
      const length = 3 + i * 2;
      assert.equal((await store.read("s", 0, { count: 1, bytes: 1 })).length, length);
      assert.equal((await store.describe("s"))?.length, length);
      same(await store.acquire("s", claim("a")), acquired(length));
    }
  },

  async "keeps the text of records exactly"(store) {
    const records = [...ODD_NAMES, "", '{ "b": 1.0, "a": [] }', "汉🙂".repeat(300_000)];
    await start(store, "s");
    await store.append("s", write("a", 1, records));
    assert.ok((await store.read("s", 1, ALL)).records.join("|") === records.join("|"), "A record came back changed.");
  },

  async "takes 10,000 records in one append"(store) {
    const records = Array.from({ length: 10_000 }, (_, i) => `record ${i}`);
    await start(store, "s");
    same(await store.append("s", write("a", 1, records)), OK);
    same(await store.read("s", 1, ALL), { records, length: 10_001 });
  },

  async "fences an append at the wrong position, and keeps nothing of it"(store) {
    await start(store, "s");
    await store.append("s", write("a", 1, ["b"]));
    await store.append("s", write("a", 2, ["c"]));
    const before = await store.describe("s");
    const extra = { summary: summary({ status: "failed" }), snapshot: "wrong", release: true };
    for (const seq of [0, 4]) same(await store.append("s", write("a", seq, ["x"], extra)), FENCED);
    same(await store.append("s", write("a", 2, ["c", "d"], extra)), FENCED);
    same(await journal(store, "s"), ["first", "b", "c"]);
    same(await store.describe("s"), before);
    assert.equal(await store.readSnapshot("s"), undefined);
  },

  async "accepts a repeat of the last append, and adds nothing"(store) {
    await store.acquire("s", claim("a"));
    for (const repeated of [write("a", 0, ["first"]), write("a", 1, ["b", "c"])]) {
      same(await store.append("s", repeated), OK);
      same(await store.append("s", repeated), OK);
    }
    same(await journal(store, "s"), ["first", "b", "c"]);
    assert.equal((await store.list({ limit: 10 })).rows.length, 1);
  },

  async "accepts a repeat of a releasing append until someone else acquires"(store) {
    await start(store, "s");
    const last = write("a", 1, ["last"], { release: true });
    await store.append("s", last);
    same(await store.append("s", last), OK);
    same(await store.acquire("s", claim("b")), acquired(2));
    same(await store.append("s", last), FENCED);
    assert.equal((await store.describe("s"))?.lease?.token, "b");
  },

  async "takes an append with no records, and its repeat"(store) {
    await start(store, "s");
    const paused = summary({ status: "paused" });
    const empty = write("a", 1, [], { summary: paused, snapshot: "kept" });
    same(await store.append("s", empty), OK);
    same(await store.append("s", empty), OK);
    same(await store.describe("s"), { ...paused, id: "s", length: 1, lease: { token: "a", holder: "holder of a" } });
    assert.equal(await store.readSnapshot("s"), "kept");
    same(await store.append("s", write("a", 1, ["second"])), OK);
    same(await journal(store, "s"), ["first", "second"]);
  },

  async "releases with an append that has no records, and accepts its repeat"(store) {
    await start(store, "s");
    const last = write("a", 1, [], { release: true });
    same(await store.append("s", last), OK);
    same(await store.append("s", last), OK);
    assert.equal((await store.describe("s"))?.lease, undefined);
    same(await store.append("s", write("a", 1, ["late"])), FENCED);
    same(await store.acquire("s", claim("b")), acquired(1));
    same(await store.append("s", last), FENCED);
  },

  async "fences an append with no records like any other"(store) {
    const extra = { summary: summary({ status: "failed" }) };
    await start(store, "s", { records: ["x", "y"] });
    for (const seq of [1, 3]) same(await store.append("s", write("a", seq, [], extra)), FENCED);
    same(await store.append("s", write("b", 2, [], extra)), FENCED);
    await store.release("s", "a");
    same(await store.append("s", write("a", 2, [], extra)), FENCED);
    assert.equal((await store.describe("s"))?.status, "running");

    await start(store, "ended", { release: true });
    same(await store.append("ended", write("a", 1, [], extra)), FENCED);
  },

  async "accepts only one of two racing writers"(store) {
    for (let round = 0; round < 10; round++) {
      const id = `s${round}`;
      await start(store, id);
      const takeOver = async (): Promise<string> => {
        await store.acquire(id, claim("b", { replace: "a" }));
        return (await store.append(id, write("b", 1, ["b1", "b2"]))).status;
      };
      const carryOn = async (): Promise<string> => (await store.append(id, write("a", 1, ["a1", "a2"]))).status;
      const [b, a] =
        round % 2 ? await Promise.all([takeOver(), carryOn()]) : (await Promise.all([carryOn(), takeOver()])).reverse();
      same([a, b].sort(), ["fenced", "ok"]);
      same(await journal(store, id), a === "ok" ? ["first", "a1", "a2"] : ["first", "b1", "b2"]);
    }
  },

  async "does not let one session's fenced write fail the writes beside it"(store) {
    const ids = Array.from({ length: 50 }, (_, i) => `s${i}`);
    await Promise.all(ids.map((id) => start(store, id)));
    await Promise.all(
      ids.map(async (id, i) => {
        same(await store.append(id, write(i % 2 ? "a" : "stale", 1, [id])), i % 2 ? OK : FENCED);
        same(await journal(store, id), i % 2 ? ["first", id] : ["first"]);
      }),
    );
  },

  async "keeps sessions with odd ids apart"(store) {
    for (const id of ODD_NAMES) await start(store, id, { records: [id], snapshot: id });
    for (const id of ODD_NAMES) {
      same(await journal(store, id), [id]);
      assert.equal(await store.readSnapshot(id), id);
      assert.equal((await store.describe(id))?.id, id);
    }
    same((await store.list({ limit: 100 })).rows.map(({ id }) => id).sort(), ODD_NAMES.toSorted());
  },

  async "keeps the last snapshot that an append carried"(store) {
    assert.equal(await store.readSnapshot("s"), undefined);
    await start(store, "s");
    assert.equal(await store.readSnapshot("s"), undefined);
    await store.append("s", write("a", 1, ["b"], { snapshot: "old" }));
    await store.append("s", write("a", 2, ["c"], { snapshot: "new" }));
    await store.append("s", write("a", 3, ["d"]));
    assert.equal(await store.readSnapshot("s"), "new");
  },

  async "finishes a write under way before it closes, and closes twice"(store) {
    await store.acquire("s", claim("a"));
    const [receipt] = await Promise.all([store.append("s", write("a", 0, ["first"])), store.close(), store.close()]);
    same(receipt, OK);
  },
};
