import assert from "node:assert/strict";
import { claim, journal, ODD_NAMES, type StoreChecks, same, start, summary, write } from "./store-fixtures.js";

export const journalChecks: StoreChecks = {
  async "reads records back in order, from any position"(store) {
    await start(store, "s");
    await start(store, "neighbour");
    await store.append("s", write("a", 1, ["b", "c"], { sync: true }));
    await store.append("s", write("a", 3, ["d"]));
    same(await journal(store, "s"), ["first", "b", "c", "d"]);
    same(await store.read("s", 1, 2), ["b", "c"]);
    same(await store.read("s", 3, Number.MAX_SAFE_INTEGER), ["d"]);
    same(await store.read("s", 0, 0), []);
    same(await store.read("s", 4, 5), []);
    same(await store.read("s", 99, 5), []);
    same(await journal(store, "unknown"), []);
  },

  async "keeps the text of records exactly"(store) {
    const records = [...ODD_NAMES, "", '{ "b": 1.0, "a": [] }', "汉🙂".repeat(300_000)];
    await start(store, "s");
    await store.append("s", write("a", 1, records));
    assert.ok((await store.read("s", 1, 100)).join("|") === records.join("|"), "A record came back changed.");
  },

  async "takes 10,000 records in one append"(store) {
    const records = Array.from({ length: 10_000 }, (_, i) => `record ${i}`);
    await start(store, "s");
    same(await store.append("s", write("a", 1, records)), { status: "ok" });
    same(await store.read("s", 1, 10_000), records);
  },

  async "fences an append at the wrong position, and keeps nothing of it"(store) {
    await start(store, "s");
    await store.append("s", write("a", 1, ["b"]));
    await store.append("s", write("a", 2, ["c"]));
    const before = await store.describe("s");
    const extra = { summary: summary({ status: "failed" }), snapshot: "wrong", release: true };
    for (const seq of [0, 4]) same(await store.append("s", write("a", seq, ["x"], extra)), { status: "fenced" });
    same(await store.append("s", write("a", 2, ["c", "d"], extra)), { status: "fenced" });
    same(await journal(store, "s"), ["first", "b", "c"]);
    same(await store.describe("s"), before);
    assert.equal(await store.readSnapshot("s"), undefined);
  },

  async "accepts a repeat of the last append, and adds nothing"(store) {
    await store.acquire("s", claim("a"));
    for (const repeated of [write("a", 0, ["first"]), write("a", 1, ["b", "c"])]) {
      same(await store.append("s", repeated), { status: "ok" });
      same(await store.append("s", repeated), { status: "ok" });
    }
    same(await journal(store, "s"), ["first", "b", "c"]);
    assert.equal((await store.list({ limit: 10 })).rows.length, 1);
  },

  async "accepts a repeat of a releasing append until someone else acquires"(store) {
    await start(store, "s");
    const last = write("a", 1, ["last"], { release: true });
    await store.append("s", last);
    same(await store.append("s", last), { status: "ok" });
    same(await store.acquire("s", claim("b")), { status: "acquired", length: 2 });
    same(await store.append("s", last), { status: "fenced" });
    assert.equal((await store.describe("s"))?.lease?.token, "b");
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
        same(await store.append(id, write(i % 2 ? "a" : "stale", 1, [id])), { status: i % 2 ? "ok" : "fenced" });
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

  async "deletes only for the holder of the lease"(store) {
    await start(store, "s");
    assert.equal(await store.delete("s", "b"), false);
    await store.release("s", "a");
    assert.equal(await store.delete("s", "a"), false);
    same(await journal(store, "s"), ["first"]);
  },

  async "deletes all of a session, so that its id starts afresh"(store) {
    await start(store, "neighbour");
    await start(store, "s", { records: ["x", "y"], snapshot: "old", summary: summary({ agent: "old", owner: "ann" }) });
    await store.requestCancel("s", 1);
    assert.equal(await store.delete("s", "a"), true);
    assert.equal(await store.describe("s"), undefined);
    same(await journal(store, "s"), []);
    same(await store.append("s", write("a", 2, ["late"])), { status: "fenced" });

    const reborn = summary({ createdAt: 5 });
    same(await store.acquire("s", claim("b")), { status: "acquired", length: 0 });
    same(await store.append("s", write("b", 0, ["new"], { summary: reborn })), { status: "ok" });
    same(await journal(store, "s"), ["new"]);
    assert.equal(await store.readSnapshot("s"), undefined);
    same(await journal(store, "neighbour"), ["first"]);
    for (const filter of [{ agent: "old" }, { owner: "ann" }]) {
      same(await store.list({ ...filter, limit: 10 }), { rows: [] });
    }
    const { rows } = await store.list({ limit: 10 });
    same(
      rows.map(({ id }) => id),
      ["neighbour", "s"],
    );
  },

  async "finishes a write under way before it closes, and closes twice"(store) {
    await store.acquire("s", claim("a"));
    const [receipt] = await Promise.all([store.append("s", write("a", 0, ["first"])), store.close(), store.close()]);
    same(receipt, { status: "ok" });
  },
};
