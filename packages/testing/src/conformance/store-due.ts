import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { CheckpointStore } from "@nonoka/core";
import type { DueQuery } from "@nonoka/core/store";
import {
  allPages,
  BAD_CURSORS,
  claim,
  expiry,
  ids,
  LONG_MS,
  ODD_NAMES,
  post,
  type StoreChecks,
  same,
  start,
  summary,
  write,
} from "./store-fixtures.js";

const PAST = 1000;
const FUTURE = 9_000_000_000_000;

export const dueChecks: StoreChecks = {
  async "finds a session due once its wakeAt has come"(store) {
    await start(store, "never", { release: true });
    await startAsleep(store, "later", FUTURE);
    await startAsleep(store, "s", 0);
    same(await store.due({ limit: 10 }), { rows: [{ ...summary({ wakeAt: 0 }), id: "s", length: 1 }] });
  },

  async "compares wakeAt with now, if it is given"(store) {
    await startAsleep(store, "past", PAST);
    await startAsleep(store, "future", FUTURE);
    same(await dueIds(store, { now: PAST - 1 }), []);
    same(await dueIds(store, { now: FUTURE - 1 }), ["past"]);
    same(await dueIds(store, { now: FUTURE }), ["past", "future"]);
  },

  async "moves and clears wakeAt with the summary, and keeps it without one"(store) {
    await startAsleep(store, "s", PAST);
    const steps = [
      [undefined, ["s"]],
      [summary({ wakeAt: FUTURE }), []],
      [summary({ wakeAt: PAST + 1 }), ["s"]],
      [summary(), []],
    ] as const;
    for (const [i, [next, expected]] of steps.entries()) {
      await store.acquire("s", claim(`t${i}`));
      await store.append("s", write(`t${i}`, 1, [], { summary: next, release: true }));
      same(await dueIds(store), expected);
    }
    same(await dueIds(store, { now: FUTURE }), []);
  },

  async "finds a session due while it has unread entries, whatever the time"(store) {
    await startAsleep(store, "s", FUTURE);
    const first = await post(store, "s", "e1");
    const second = await post(store, "s", "e2");
    same(await dueIds(store, { now: PAST }), ["s"]);
    same(await dueIds(store, { now: FUTURE }), ["s"]);
    for (const [token, consumed, expected] of [
      ["b", first, ["s"]],
      ["c", second, []],
    ] as const) {
      await store.acquire("s", claim(token));
      await store.append("s", write(token, 1, [], { consumed, release: true }));
      same(await dueIds(store), expected);
    }
    await store.post("s", { id: "e1", text: "a duplicate" });
    same(await dueIds(store), []);
    same(await dueIds(store, { now: FUTURE }), ["s"]);
  },

  async "finds a session with early entries due only once it has records"(store) {
    await store.post("s", { id: "e1", text: "x", keepMs: LONG_MS });
    same(await dueIds(store), []);
    await store.acquire("s", claim("a"));
    await store.release("s", "a");
    same(await dueIds(store), []);
    await store.acquire("s", claim("b"));
    await store.append("s", write("b", 0, ["first"], { release: true }));
    same(await dueIds(store), ["s"]);
  },

  async "hides a due session while its lease is live"(store) {
    await start(store, "timer", { summary: summary({ wakeAt: PAST }) });
    await start(store, "mail");
    await post(store, "mail", "e1");
    same(await dueIds(store, { now: FUTURE }), []);
    for (const id of ["timer", "mail"]) await store.release(id, "a");
    same(await dueIds(store), ["timer", "mail"]);
    await store.acquire("timer", claim("b"));
    same(await store.due({ limit: 1 }).then(({ rows }) => ids(rows)), ["mail"]);
  },

  async "shows a due session whose lease has expired, until its holder comes back"(store) {
    await start(store, "timer", { summary: summary({ wakeAt: PAST }), ttlMs: 1 });
    for (const id of ["mail", "idle"]) await start(store, id, { ttlMs: 1 });
    await post(store, "mail", "e1");
    for (const id of ["timer", "mail", "idle"]) await expiry(store, id);
    same(await dueIds(store, { now: PAST }), ["timer", "mail"]);
    await store.renew("timer", "a", LONG_MS);
    await store.append("mail", write("a", 1, ["second"]));
    same(await dueIds(store), []);
  },

  async "never misses an entry that arrives while the holder is leaving"(store) {
    const sessionIds = Array.from({ length: 24 }, (_, i) => `s${i}`);
    for (const [i, id] of sessionIds.entries()) {
      await start(store, id);
      const consumed = await post(store, id, "seen");
      const last = write("a", 1, ["last"], { consumed, summary: summary({ status: "completed" }) });
      if (i % 2) await store.append(id, last);
      const leave = () => (i % 2 ? store.release(id, "a") : store.append(id, { ...last, release: true }));
      const arrive = () => store.post(id, { id: "unseen", text: "x" });
      if (i % 3 === 0) await arrive().then(async () => void (await leave()));
      else await Promise.all(i % 3 === 1 ? [leave(), arrive()] : [arrive(), leave()]);
    }
    same((await dueIds(store)).sort(), sessionIds.sort());
  },

  async "gives the longest overdue first, and each session once"(store) {
    for (const wakeAt of [300, 20, 1000, 5]) await startAsleep(store, `t${wakeAt}`, wakeAt);
    for (const id of ["a", "b", "c"]) await startAsleep(store, id, FUTURE);
    for (const [i, id] of ["b", "t20", "c", "a", "b"].entries()) {
      await post(store, id, `e${i}`);
      await sleep(5);
    }
    for (const now of [undefined, FUTURE]) {
      for (const limit of [1, 3, 10]) {
        same(await dueIds(store, { limit, now }), ["t5", "t20", "t300", "t1000", "b", "c", "a"]);
      }
    }
  },

  async "pages through sessions that are due at the same time"(store) {
    for (const id of ODD_NAMES) await startAsleep(store, id, PAST);
    for (const limit of [1, 4, ODD_NAMES.length]) same((await dueIds(store, { limit })).sort(), ODD_NAMES.toSorted());
  },

  async "keeps its place among due sessions while they are taken up"(store) {
    for (const n of [1, 2, 3, 4, 5, 6]) await startAsleep(store, `s${n}`, n);
    const { rows, cursor } = await store.due({ limit: 2 });
    same(ids(rows), ["s1", "s2"]);
    for (const id of ["s1", "s2", "s4"]) await store.acquire(id, claim("b"));
    await store.delete("s2", "b");
    same(await dueIds(store, { limit: 2, cursor }), ["s3", "s5", "s6"]);
  },

  async "refuses a cursor for due sessions that it did not issue"(store) {
    await startAsleep(store, "s", PAST);
    for (const cursor of BAD_CURSORS) {
      await assert.rejects(async () => store.due({ limit: 10, cursor }), { code: "invalid_argument" });
    }
  },
};

function startAsleep(store: CheckpointStore, id: string, wakeAt: number): Promise<void> {
  return start(store, id, { summary: summary({ wakeAt }), release: true });
}

async function dueIds(store: CheckpointStore, query: Partial<DueQuery> = {}): Promise<string[]> {
  return ids(await allPages({ limit: 10, ...query }, (page) => store.due(page)));
}
