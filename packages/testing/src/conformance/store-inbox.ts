import assert from "node:assert/strict";
import {
  ALL,
  acquired,
  claim,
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
  unreadIds,
  write,
} from "./store-fixtures.js";

const DAY_MS = 86_400_000;

export const inboxChecks: StoreChecks = {
  async "gives entries in the order of their posts, and keeps them when they are read"(store) {
    await start(store, "s");
    await start(store, "neighbour");
    const posted = [..."zyxwvutsrqpo"];
    await post(store, "s", ...posted);
    const entries = await store.readInbox("s", ALL);
    same(ids(entries), posted);
    for (const [i, { position, at }] of entries.entries()) {
      assert.ok(position > (entries[i - 1]?.position ?? -Infinity), "Positions do not rise.");
      assert.ok(Math.abs(at - Date.now()) < DAY_MS, "`at` is not the time in milliseconds.");
    }
    same(await store.readInbox("s", ALL), entries);
    for (const id of ["neighbour", "unknown"]) same(await store.readInbox(id, ALL), []);
  },

  async "keeps the ids and texts of entries exactly"(store) {
    await start(store, "s");
    const entries = [...ODD_NAMES.map((id) => ({ id, text: id })), { id: "empty", text: "" }];
    for (const entry of entries) assert.equal(await store.post("s", entry), "added");
    same(
      (await store.readInbox("s", ALL)).map(({ id, text }) => ({ id, text })),
      entries,
    );
  },

  async "keeps the inboxes of sessions with odd ids apart"(store) {
    for (const id of ODD_NAMES) await start(store, id);
    for (const id of ODD_NAMES) await post(store, id, "same", id);
    for (const id of ODD_NAMES) same(await unreadIds(store, id), ["same", id]);
  },

  async "bounds a read of the inbox by count and by the bytes of its texts"(store) {
    await start(store, "s");
    const texts = ["汉字", "🙂", "x".repeat(20), "z"];
    await post(store, "s", ...texts);
    for (const [count, bytes, expected] of [
      [9, 1, 1],
      [9, 9, 1],
      [9, 10, 2],
      [9, 29, 2],
      [9, 31, 4],
      [3, 99, 3],
    ] as const) {
      same(ids(await store.readInbox("s", { count, bytes })), texts.slice(0, expected));
    }
  },

  async "reports the unread entries to appends, renewals and later holders"(store) {
    await start(store, "s");
    await start(store, "neighbour");
    await post(store, "s", "e1");
    same(await store.append("s", write("a", 1, ["second"])), { ...OK, unread: 1 });
    await post(store, "s", "e2");
    same(await store.renew("s", "a", LONG_MS), { ...OK, unread: 2 });
    same(await store.renew("neighbour", "a", LONG_MS), OK);
    await store.release("s", "a");
    await post(store, "s", "e3");
    same(await store.acquire("s", claim("b")), acquired(2, 3));
  },

  async "consumes entries up to a position, and no later one"(store) {
    await start(store, "s");
    await start(store, "neighbour");
    await post(store, "neighbour", "e1");
    const consumed = await post(store, "s", "e1", "e2");
    const last = await post(store, "s", "e3");
    same(await store.append("s", write("a", 1, ["second"], { consumed })), { ...OK, unread: 1 });
    same(await store.append("s", write("a", 2, ["third"], { consumed })), { ...OK, unread: 1 });
    same(await unreadIds(store, "s"), ["e3"]);
    same(await store.append("s", write("a", 3, [], { consumed: last })), OK);
    same(await unreadIds(store, "s"), []);
    same(await unreadIds(store, "neighbour"), ["e1"]);
  },

  async "keeps an entry that arrives between an append and its repeat"(store) {
    for (const [i, extra] of [{}, { release: true }, { records: [] }, { records: [], release: true }].entries()) {
      const id = `s${i}`;
      await start(store, id);
      const consumed = await post(store, id, "e1");
      const repeated = write("a", 1, ["second"], { consumed, ...extra });
      same(await store.append(id, repeated), OK);
      assert.ok((await post(store, id, "e2")) > consumed, "A position was used again.");
      same(await store.append(id, repeated), { ...OK, unread: 1 });
      same(await unreadIds(store, id), ["e2"]);
    }
  },

  async "consumes nothing for a fenced append"(store) {
    await start(store, "s");
    const consumed = await post(store, "s", "e1");
    for (const fenced of [write("b", 1, ["x"]), write("b", 1, []), write("a", 2, ["x"])]) {
      same(await store.append("s", { ...fenced, consumed }), FENCED);
    }
    same(await unreadIds(store, "s"), ["e1"]);
  },

  async "consumes in the same step as it appends"(store) {
    for (let round = 0; round < 10; round++) {
      const id = `s${round}`;
      await start(store, id);
      const consumed = await post(store, id, "e1");
      const append = () => store.append(id, write("a", 1, ["second"], { consumed }));
      const takeOver = () => store.acquire(id, claim("b", { replace: "a" }));
      const seen =
        round % 2 ? (await Promise.all([append(), takeOver()]))[1] : (await Promise.all([takeOver(), append()]))[0];
      same(seen, (await journal(store, id)).length === 2 ? acquired(2, 0) : acquired(1, 1));
    }
  },

  async "drops an entry whose id it has seen, even after it was consumed"(store) {
    await start(store, "s");
    const consumed = await post(store, "s", "e1");
    assert.equal(await store.post("s", { id: "e1", text: "other" }), "duplicate");
    same(
      (await store.readInbox("s", ALL)).map(({ text }) => text),
      ["e1"],
    );
    await store.append("s", write("a", 1, ["second"], { consumed, release: true }));
    assert.equal(await store.post("s", { id: "e1", text: "other" }), "duplicate");
    same(await store.acquire("s", claim("b")), acquired(2, 0));
  },

  async "refuses an entry past maxUnread, and takes it once there is room"(store) {
    await start(store, "s");
    const send = (id: string, maxUnread = 2) => store.post("s", { id, text: id, maxUnread });
    assert.equal(await send("e1", 0), "full");
    const consumed = await post(store, "s", "e1");
    same([await send("e2"), await send("e3"), await send("e2")], ["added", "full", "duplicate"]);
    await store.append("s", write("a", 1, [], { consumed }));
    assert.equal(await send("e3"), "added");
    same(await unreadIds(store, "s"), ["e2", "e3"]);
  },

  async "counts racing posts exactly"(store) {
    const entryIds = Array.from({ length: 20 }, (_, i) => `e${i}`);
    for (const [id, maxUnread] of [
      ["open", undefined],
      ["limited", 5],
    ] as const) {
      await start(store, id);
      const twice = [...entryIds, ...entryIds];
      const outcomes = await Promise.all(twice.map((entryId) => store.post(id, { id: entryId, text: "x", maxUnread })));
      const added = twice.filter((_, i) => outcomes[i] === "added");
      assert.equal(added.length, maxUnread ?? 20);
      const entries = await store.readInbox(id, ALL);
      same(ids(entries).sort(), added.sort());
      assert.equal(new Set(entries.map(({ position }) => position)).size, added.length);
      same(await store.renew(id, "a", LONG_MS), { ...OK, unread: added.length });
    }
  },
};
