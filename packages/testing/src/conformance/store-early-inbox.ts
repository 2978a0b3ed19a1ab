import assert from "node:assert/strict";
import type { CheckpointStore } from "@nonoka/core";
import {
  acquired,
  claim,
  eventually,
  LONG_MS,
  OK,
  post,
  type StoreChecks,
  same,
  unreadIds,
  write,
} from "./store-fixtures.js";

/** Entries that come before their session has a record. */
export const earlyInboxChecks: StoreChecks = {
  async "takes no entry for a session with no records, unless it says how long to keep it"(store) {
    await store.acquire("held", claim("a"));
    for (const id of ["unknown", "held"]) {
      assert.equal(await store.post(id, { id: "e1", text: "x" }), "no_session");
      same(await unreadIds(store, id), []);
      assert.equal(await postEarly(store, id, "e1", LONG_MS), "added");
      assert.equal(await postEarly(store, id, "e1", LONG_MS), "duplicate");
      assert.equal(await store.post(id, { id: "e2", text: "x", keepMs: LONG_MS, maxUnread: 1 }), "full");
      assert.equal(await store.post(id, { id: "e2", text: "x" }), "no_session");
      assert.equal(await store.describe(id), undefined);
    }
    same(await store.renew("held", "a", LONG_MS), { ...OK, unread: 1 });
    same(await store.list({ limit: 10 }), { rows: [] });
  },

  async "hands early entries to the session's first holder"(store) {
    await postEarly(store, "s", "e1", LONG_MS);
    same(await store.acquire("s", claim("a")), acquired(0, 1));
    const [entry] = await store.readInbox("s", { count: 1, bytes: 1 });
    same(await store.append("s", write("a", 0, ["first"], { consumed: entry?.position })), OK);
    assert.equal(await store.post("s", { id: "e1", text: "x" }), "duplicate");
    assert.ok((await post(store, "s", "e2")) > (entry?.position ?? Infinity), "A position was used again.");
  },

  async "keeps the inbox of a session released with no records"(store) {
    await postEarly(store, "s", "e1", LONG_MS);
    await store.acquire("s", claim("a"));
    await postEarly(store, "s", "e2", LONG_MS);
    await store.release("s", "a");
    same(await unreadIds(store, "s"), ["e1", "e2"]);
    same(await store.acquire("s", claim("b")), acquired(0, 2));
  },

  async "forgets an early inbox, with its ids, when its time is up"(store) {
    await store.acquire("held", claim("a"));
    for (const id of ["held", "reposted", "late"]) await postEarly(store, id, "e1", 1);
    await pass(store, 1);
    same(await store.renew("held", "a", LONG_MS), OK);
    same(await store.append("held", write("a", 0, ["first"])), OK);
    same(await unreadIds(store, "held"), []);
    await post(store, "held", "e1");
    assert.equal(await postEarly(store, "reposted", "e1", LONG_MS), "added");
    same(await unreadIds(store, "reposted"), ["e1"]);
    same(await store.acquire("late", claim("a")), acquired(0, 0));
  },

  async "never shortens the time of an inbox"(store) {
    await postEarly(store, "early", "e1", LONG_MS);
    await postEarly(store, "early", "e2", 1);
    await store.acquire("started", claim("a"));
    await store.append("started", write("a", 0, ["first"]));
    await postEarly(store, "started", "e1", 1);
    await pass(store, 1);
    same(await unreadIds(store, "early"), ["e1", "e2"]);
    same(await unreadIds(store, "started"), ["e1"]);
  },

  async "extends the time of an early inbox for a later post"(store) {
    await outlivesItsTime(store, (id) => postEarly(store, id, "e2", LONG_MS));
  },

  async "keeps an early inbox for good from the session's first append"(store) {
    await outlivesItsTime(store, async (id) => {
      await store.acquire(id, claim("a"));
      await store.append(id, write("a", 0, ["first"], { release: true }));
    });
  },
};

function postEarly(store: CheckpointStore, sessionId: string, id: string, keepMs: number): Promise<string> {
  return store.post(sessionId, { id, text: id, keepMs });
}

/** Waits until more than this long has gone by on the store's clock: at the very instant, a store may answer either way. */
async function pass(store: CheckpointStore, ms: number): Promise<void> {
  await postEarly(store, "timer", "e1", ms + 10);
  await eventually(async () => (await unreadIds(store, "timer")).length === 0, "An early inbox never expired.");
}

/** On a slow machine `prolong` may come too late, so it is given longer each time. */
async function outlivesItsTime(store: CheckpointStore, prolong: (id: string) => Promise<unknown>): Promise<void> {
  for (const keepMs of [50, 500, 4000]) {
    const id = `s${keepMs}`;
    await postEarly(store, id, "e1", keepMs);
    await prolong(id);
    if (!(await unreadIds(store, id)).includes("e1")) continue;
    await pass(store, keepMs);
    assert.ok((await unreadIds(store, id)).includes("e1"), "The entry expired.");
    assert.equal(await postEarly(store, id, "e1", LONG_MS), "duplicate");
    return;
  }
  assert.fail("The entry was lost.");
}
