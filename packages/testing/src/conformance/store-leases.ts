import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import {
  acquired,
  claim,
  expiry,
  FENCED,
  journal,
  LONG_MS,
  OK,
  type StoreChecks,
  same,
  start,
  write,
} from "./store-fixtures.js";

export const leaseChecks: StoreChecks = {
  async "tells a second claimant who holds the lease"(store) {
    same(await store.acquire("s", claim("a")), acquired(0));
    same(await store.acquire("s", claim("b")), { status: "busy", lease: { token: "a", holder: "holder of a" } });
    same(await store.append("s", write("b", 0, ["intruder"])), FENCED);
    same(await store.append("s", write("a", 0, ["first"])), OK);
  },

  async "gives the lease to exactly one of many racing claimants"(store) {
    await start(store, "old", { release: true });
    for (const id of ["new", "old"]) {
      const results = await Promise.all([..."bcdefghi"].map((token) => store.acquire(id, claim(token))));
      assert.equal(results.filter(({ status }) => status === "acquired").length, 1);
    }
  },

  async "lets the holder acquire again"(store) {
    await start(store, "s");
    same(await store.acquire("s", claim("a")), acquired(1));
    same(await store.append("s", write("a", 1, ["second"])), OK);
  },

  async "replaces a dead holder only when it is named, and only once"(store) {
    await start(store, "s");
    assert.equal((await store.acquire("s", claim("b", { replace: "other" }))).status, "busy");
    const results = await Promise.all(["b", "c"].map((token) => store.acquire("s", claim(token, { replace: "a" }))));
    same(results.map(({ status }) => status).sort(), ["acquired", "busy"]);
    same(await store.append("s", write("a", 1, ["late"])), FENCED);
  },

  async "hands an expired lease on, and fences its old holder"(store) {
    await start(store, "s", { ttlMs: 1 });
    await expiry(store, "s");
    same(await store.acquire("s", claim("b")), acquired(1));

    same(await store.append("s", write("a", 1, ["late"])), FENCED);
    same(await store.renew("s", "a", LONG_MS), FENCED);
    assert.equal(await store.delete("s", "a"), false);
    await store.release("s", "a");
    same((await store.describe("s"))?.lease, { token: "b", holder: "holder of b" });

    await store.release("s", "b");
    same(await store.append("s", write("a", 1, ["later"])), FENCED);
    same(await journal(store, "s"), ["first"]);
  },

  async "extends an expired lease that nobody took when its holder appends"(store) {
    await start(store, "s", { ttlMs: 1 });
    await expiry(store, "s");
    same(await store.append("s", write("a", 1, ["second"])), OK);
    assert.equal((await store.acquire("s", claim("b"))).status, "busy");
  },

  async "extends an expired lease that nobody took when its holder renews"(store) {
    await start(store, "s", { ttlMs: 1 });
    await expiry(store, "s");
    same(await store.renew("s", "a", LONG_MS), OK);
    assert.equal((await store.acquire("s", claim("b"))).status, "busy");
  },

  async "keeps an expired lease on a session that has no records yet"(store) {
    await store.acquire("s", claim("a", { ttlMs: 1 }));
    await sleep(20);
    same(await store.append("s", write("a", 0, ["first"])), OK);
  },

  async "ends the lease at release"(store) {
    await start(store, "s");
    await store.release("s", "a");
    assert.equal((await store.describe("s"))?.lease, undefined);
    same(await store.renew("s", "a", LONG_MS), FENCED);
    same(await store.append("s", write("a", 1, ["late"])), FENCED);
    same(await store.acquire("s", claim("b")), acquired(1));
  },

  async "ends the lease with an append that releases it"(store) {
    await start(store, "s");
    same(await store.append("s", write("a", 1, ["last"], { release: true })), OK);
    same(await store.renew("s", "a", LONG_MS), FENCED);
    same(await store.append("s", write("a", 2, ["late"])), FENCED);
    same(await store.acquire("s", claim("b")), acquired(2));
  },

  async "fences every write to a session that was never acquired"(store) {
    same(await store.append("s", write("a", 0, ["first"])), FENCED);
    same(await store.renew("s", "a", LONG_MS), FENCED);
    assert.equal(await store.delete("s", "a"), false);
    await store.release("s", "a");
    same(await store.acquire("s", claim("b")), acquired(0));
  },

  async "leaves no trace of a session released with no records"(store) {
    await store.acquire("s", claim("a"));
    await store.release("s", "a");
    assert.equal(await store.describe("s"), undefined);
    same(await store.list({ limit: 10 }), { rows: [] });
    same(await store.acquire("s", claim("b")), acquired(0));
  },
};
