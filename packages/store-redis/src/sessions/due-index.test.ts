import type { CheckpointStore } from "@nonoka/core";
import { describe, expect, it } from "vitest";
import {
  ALL,
  claim,
  expiry,
  gatedClient,
  ids,
  openStore,
  post,
  serverForTest,
  start,
  summary,
  write,
} from "../../test/fixtures.js";
import { hasRedis } from "../../test/redis-server.js";

const due = async (store: CheckpointStore) => ids((await store.due({ limit: 100 })).rows);

/** Takes one session through every change of what makes it due. `ttlMs` is that of its leases. */
async function live(store: CheckpointStore, ttlMs: number, afterStep: () => Promise<void> = async () => {}) {
  const hold = (token: string) => store.acquire("s", claim(token, { ttlMs }));
  const steps = [
    () => store.post("s", { id: "early", text: "", keepMs: 600_000 }),
    () => hold("a"),
    () => store.append("s", write("a", 0, ["first"], { ttlMs })),
    () => store.release("s", "a"),
    () => hold("b"),
    () => store.append("s", write("b", 1, [], { ttlMs, consumed: 1, summary: summary({ wakeAt: 5 }), release: true })),
    () => hold("c"),
    () => store.append("s", write("c", 1, ["woke"], { ttlMs, summary: summary({ wakeAt: 9e12 }) })),
    () => store.post("s", { id: "while held", text: "" }),
    () => store.append("s", write("c", 2, ["left"], { ttlMs, summary: summary({ status: "paused" }), release: true })),
    () => hold("d"),
    () => store.append("s", write("d", 3, [], { ttlMs, consumed: 2, release: true })),
    () => store.post("s", { id: "while idle", text: "" }),
    () => hold("e"),
    () => store.delete("s", "e"),
  ];
  for (const step of steps) {
    await step();
    await afterStep();
  }
}

async function expectExact(store: CheckpointStore): Promise<boolean> {
  const row = await store.describe("s");
  const unread = await store.readInbox("s", ALL);
  const isDue = row !== undefined && !row.lease && (row.wakeAt === 5 || unread.length > 0);
  expect(await due(store)).toEqual(isDue ? ["s"] : []);
  return isDue;
}

describe.skipIf(!hasRedis)("the due index", () => {
  it("lists a session exactly when it is due, whichever command a process dies before", async () => {
    const server = await serverForTest();
    let allowed = 0;
    const client = gatedClient(server.url, () => allowed-- <= 0 && Promise.reject(new Error("dead")));
    const seen = new Set<boolean>();
    for (let commands = 0, survived = false; !survived; commands++) {
      const prefix = `${commands}:`;
      const doomed = openStore({ client, prefix });
      allowed = commands;
      await live(doomed, 150).catch(() => {});
      await doomed.close();
      survived = allowed >= 0;

      const store = openStore({ url: server.url, prefix });
      await expiry(store, "s");
      seen.add(await expectExact(store));
      await store.close();
    }
    expect(seen).toEqual(new Set([true, false]));
  });

  it("misses nothing when a listing clears stale marks away between two commands of a write", async () => {
    const { url } = await serverForTest();
    for (let every = 3; every <= 5; every++) {
      for (let sent of [0, 1, 2]) {
        const prefix = `${every}:${sent}:`;
        const lister = openStore({ url, prefix });
        const writer = openStore({ client: gatedClient(url, () => ++sent % every === 0 && due(lister)), prefix });
        await live(writer, 600_000, async () => void (await expectExact(lister)));
      }
    }
  });

  it("turns a post back if a listing has removed the mark that was announced for it", async () => {
    const { url } = await serverForTest();
    const store = openStore({ url });
    await start(store, "s", { release: true });
    let sent = 0;
    const poster = openStore({ client: gatedClient(url, () => ++sent === 3 && due(store).then(() => due(store))) });
    expect(await poster.post("s", { id: "1", text: "hello" })).toBe("added");
    expect(sent).toBeGreaterThanOrEqual(5);
    expect(await due(store)).toEqual(["s"]);
  });

  it("looks at no session that is not due", async () => {
    const { url } = await serverForTest();
    const store = openStore({ url });
    let sent = 0;
    const counted = openStore({ client: gatedClient(url, () => sent++) });
    const cost = async () => {
      sent = 0;
      expect(await due(counted)).toEqual(["due"]);
      return sent;
    };
    await start(store, "due", { summary: summary({ wakeAt: 5 }), release: true });
    const alone = await cost();

    for (let i = 0; i < 10; i++) {
      await start(store, `idle ${i}`, { release: true });
      await start(store, `asleep ${i}`, { summary: summary({ wakeAt: 9e12 }), release: true });
      await start(store, `held ${i}`, { summary: summary({ wakeAt: 5 }) });
      await start(store, `held with mail ${i}`);
      await post(store, `held with mail ${i}`, "1");
      await start(store, `done ${i}`, { summary: summary({ wakeAt: 5 }) });
      const consumed = await post(store, `done ${i}`, "1");
      await store.append(`done ${i}`, write("a", 1, [], { consumed, summary: summary(), release: true }));
    }
    await store.close();
    expect(await cost()).toBe(alone);
  });

  it("costs an append nothing while its wakeAt stays the same and its entries wait", async () => {
    const { url } = await serverForTest();
    let sent = 0;
    const store = openStore({ client: gatedClient(url, () => sent++) });
    await start(store, "s", { summary: summary({ wakeAt: 9e12 }) });
    await post(store, "s", "1", "2");
    sent = 0;
    await store.append("s", write("a", 1, ["b"], { sync: true, summary: summary({ wakeAt: 9e12 }) }));
    await store.append("s", write("a", 2, ["c"], { consumed: 1 }));
    await store.renew("s", "a", 600_000);
    expect(sent).toBe(3);
  });
});
