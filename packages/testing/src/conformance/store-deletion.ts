import assert from "node:assert/strict";
import type { CheckpointStore } from "@nonoka/core";
import {
  ALL,
  acquired,
  claim,
  eventually,
  FENCED,
  ids,
  journal,
  LONG_MS,
  ODD_NAMES,
  OK,
  post,
  type StoreChecks,
  same,
  start,
  summary,
  unreadIds,
  write,
} from "./store-fixtures.js";

export const deletionChecks: StoreChecks = {
  async "deletes only for the holder of the lease"(store) {
    await start(store, "s");
    await post(store, "s", "e1");
    const tombstone = { text: "gone", keepMs: LONG_MS };
    assert.equal(await store.delete("s", "b", tombstone), false);
    await store.release("s", "a");
    assert.equal(await store.delete("s", "a", tombstone), false);
    same(await journal(store, "s"), ["first"]);
    same(await store.acquire("s", claim("b")), acquired(1, 1));
  },

  async "deletes all of a session, so that its id starts afresh"(store) {
    await start(store, "neighbour");
    const old = summary({ agent: "old", owner: "ann", tenant: "acme", wakeAt: 1 });
    await start(store, "s", { records: ["x", "y"], snapshot: "old", summary: old, sync: true });
    assert.equal(await store.delete("s", "a"), true);
    assert.equal(await store.describe("s"), undefined);
    same(await store.read("s", 0, ALL), { records: [], length: 0 });
    same(await store.append("s", write("a", 2, ["late"])), FENCED);

    same(await store.acquire("s", claim("b")), acquired(0));
    same(await store.append("s", write("b", 0, ["new"], { summary: summary({ createdAt: 5 }), release: true })), OK);
    same(await store.read("s", 0, ALL), { records: ["new"], length: 1 });
    assert.equal(await store.readSnapshot("s"), undefined);
    same(await journal(store, "neighbour"), ["first"]);
    for (const filter of [{ agent: "old" }, { owner: "ann" }, { tenant: "acme" }]) {
      same(await store.list({ ...filter, limit: 10 }), { rows: [] });
    }
    same(ids((await store.list({ limit: 10 })).rows), ["neighbour", "s"]);
    same(await store.due({ limit: 10 }), { rows: [] });
  },

  async "deletes the inbox, with the ids that it has seen"(store) {
    for (const id of ["neighbour", "s"]) await start(store, id);
    await post(store, "neighbour", "e1");
    await store.append("s", write("a", 1, [], { consumed: await post(store, "s", "e1") }));
    await post(store, "s", "e2");
    await store.delete("s", "a");
    same(await unreadIds(store, "s"), []);
    same(await store.due({ limit: 10 }), { rows: [] });
    assert.equal(await store.post("s", { id: "e3", text: "x" }), "no_session");
    await start(store, "s");
    await post(store, "s", "e1", "e2");
    same(await unreadIds(store, "neighbour"), ["e1"]);
  },

  async "deletes the inbox of a session with no records"(store) {
    await store.post("s", { id: "e1", text: "x", keepMs: LONG_MS });
    await store.acquire("s", claim("a"));
    assert.equal(await store.delete("s", "a"), true);
    same(await store.acquire("s", claim("b")), acquired(0, 0));
  },

  async "leaves a tombstone that only acquiring shows"(store) {
    for (const id of ODD_NAMES) {
      await start(store, id);
      assert.equal(await store.delete(id, "a", { text: id, keepMs: LONG_MS }), true);
    }
    assert.equal(await store.describe("a"), undefined);
    same(await store.list({ limit: 10 }), { rows: [] });
    assert.equal(await store.post("a", { id: "e1", text: "x" }), "no_session");
    for (const id of ODD_NAMES) same(await store.acquire(id, claim("b")), { ...acquired(0), tombstone: id });
  },

  async "keeps a tombstone through a release, a new session and a delete that gives none"(store) {
    await start(store, "s");
    await store.delete("s", "a", { text: "gone", keepMs: LONG_MS });
    assert.equal(await tombstoneOf(store, "s"), "gone");
    same(await store.acquire("s", claim("b")), { ...acquired(0), tombstone: "gone" });
    await store.append("s", write("b", 0, ["new"], { release: true }));
    same(await store.acquire("s", claim("c")), { ...acquired(1), tombstone: "gone" });
    await store.delete("s", "c");
    assert.equal(await tombstoneOf(store, "s"), "gone");
  },

  async "replaces a tombstone, text and time, and forgets it when that is up"(store) {
    const bury = async (id: string, text: string, keepMs: number): Promise<void> => {
      await store.acquire(id, claim(text));
      await store.delete(id, text, { text, keepMs });
    };
    await bury("kept", "short", 20);
    await bury("kept", "long", LONG_MS);
    await bury("s", "long", LONG_MS);
    await bury("s", "short", 20);
    await eventually(async () => (await tombstoneOf(store, "s")) === undefined, "The tombstone never expired.");
    assert.equal(await tombstoneOf(store, "kept"), "long");
  },
};

async function tombstoneOf(store: CheckpointStore, id: string): Promise<string | undefined> {
  const token = crypto.randomUUID();
  const answer = await store.acquire(id, claim(token));
  assert.ok(answer.status === "acquired", "The session is busy.");
  await store.release(id, token);
  return answer.tombstone;
}
