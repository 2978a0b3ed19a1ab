import { defineAgent, tool } from "@nonoka/core";
import { Runner } from "@nonoka/runtime";
import { redisMemory } from "@nonoka/store-redis";
import { calls, scriptedModel } from "@nonoka/testing";
import { describe, expect, it, onTestFinished } from "vitest";
import {
  claim,
  clusterForTest,
  journal,
  openStore,
  replicaForTest,
  serverForTest,
  start,
  write,
} from "../../test/fixtures.js";
import { hasRedis, type RedisServer } from "../../test/redis-server.js";

const UNACKNOWLEDGED = { code: "store_unavailable", message: expect.stringContaining("no replica that answers") };
const PATIENCE = { timeout: 30_000 };
const SECOND = write("a", 1, ["second"], { sync: true });

async function setUp(timeoutMs = 1500) {
  const primary = await serverForTest();
  const replica = await replicaForTest(primary);
  return { primary, replica, store: openStore({ url: primary.url, timeoutMs }) };
}

async function waits(primary: RedisServer): Promise<number> {
  return Number(/cmdstat_wait:calls=(\d+)/.exec(String(await primary.command("INFO", "commandstats")))?.[1] ?? 0);
}

describe.skipIf(!hasRedis)("a Redis with a replica", () => {
  it("keeps synced writes through a failover, and shares one wait between many", async () => {
    const { primary, replica, store } = await setUp(30_000);
    const sessions = Array.from({ length: 50 }, (_, i) => `s${i}`);
    await Promise.all(sessions.map((id) => start(store, id, { sync: true })));
    expect(await waits(primary)).toBeLessThan(sessions.length);
    await primary.kill();
    await replica.command("REPLICAOF", "NO", "ONE");

    const successor = openStore({ url: replica.url });
    for (const id of sessions) expect(await successor.append(id, SECOND)).toMatchObject({ status: "ok" });
    expect(await replica.command("KEYS", "*barrier")).toEqual([]);
  });

  it("fails each synced write and its repeat while the replica is frozen, and takes it once afterwards", async () => {
    const { primary, replica, store } = await setUp();
    const memory = redisMemory({ url: primary.url, timeoutMs: 1500, assumeDurable: true });
    onTestFinished(() => memory.close());
    await Promise.all([start(store, "s"), start(store, "doomed")]);
    const writes = (through = store) => [
      through.append("s", SECOND),
      through.post("s", { id: "1", text: "hello" }),
      through.delete("doomed", "a"),
      memory.add("ann", { id: "drink", text: "Likes tea" }),
    ];
    replica.signal("SIGSTOP");
    // The repeats come on a connection that has written nothing.
    for (const through of [store, openStore({ url: primary.url, timeoutMs: 1500 })])
      await Promise.all(writes(through).map((attempt) => expect(attempt).rejects.toMatchObject(UNACKNOWLEDGED)));

    replica.signal("SIGCONT");
    await expect.poll(() => Promise.all(writes()), PATIENCE).toMatchObject([{ status: "ok" }, "duplicate", false, {}]);
    expect(await journal(store, "s")).toEqual(["first", "second"]);
  });

  it("goes on reading, renewing and refusing while a write waits", async () => {
    const { primary, replica, store } = await setUp(50_000);
    await start(store, "s");
    replica.signal("SIGSTOP");
    const waiting = store.append("s", SECOND);
    await expect.poll(() => primary.command("INFO", "clients"), PATIENCE).toContain("blocked_clients:1");
    expect(await store.renew("s", "a", 60_000)).toMatchObject({ status: "ok" });
    expect(await store.append("s", { ...SECOND, token: "b" })).toEqual({ status: "fenced" });
    expect(await store.acquire("other", claim("b"))).toMatchObject({ status: "acquired" });
    replica.signal("SIGCONT");
    expect(await waiting).toMatchObject({ status: "ok" });
  });

  it("still waits for a replica that has just dropped off", async () => {
    const { replica, store } = await setUp();
    await start(store, "s", { sync: true });
    await replica.kill();
    await expect(store.append("s", SECOND)).rejects.toMatchObject(UNACKNOWLEDGED);
    await replica.restart();
    await expect.poll(() => store.append("s", SECOND), PATIENCE).toMatchObject({ status: "ok" });
  });

  it("starts a tool only once a replica has its start", async () => {
    const { primary, replica, store } = await setUp(1000);
    let payments = 0;
    const pay = tool({ name: "pay", description: "Pay.", run: () => ++payments });
    const freezeThenPay = () => {
      replica.signal("SIGSTOP");
      return calls("pay");
    };
    const providers = [scriptedModel([freezeThenPay, "Paid."])];
    const runner = new Runner({ providers, checkpoint: store, writeRetryMs: 50_000 });
    const run = runner.runReact(defineAgent({ name: "payer", model: "scripted/demo", tools: [pay] }), "Pay");
    await expect.poll(() => waits(primary), PATIENCE).toBeGreaterThan(3);
    expect(payments).toBe(0);
    replica.signal("SIGCONT");
    expect([(await run).status, payments]).toEqual(["completed", 1]);
  });

  it("waits on a cluster for the replica of the session's own primary", async () => {
    const { url, nodes } = await clusterForTest();
    const store = openStore({ url, timeoutMs: 2000 });
    const sessions = [..."abcdefghij"];
    for (const id of sessions) await start(store, id);
    const primary = nodes[1] as RedisServer;
    const replica = await replicaForTest(primary);
    const itsKeys = String(await primary.command("KEYS", "*:journal"));
    const expected = sessions.map((id) => (itsKeys.includes(`{session:${id}}`) ? "rejected" : "fulfilled"));
    const appendAll = async () =>
      (await Promise.allSettled(sessions.map((id) => store.append(id, SECOND)))).map(({ status }) => status);

    replica.signal("SIGSTOP");
    expect(new Set(expected).size).toBe(2);
    expect(await appendAll()).toEqual(expected);
    replica.signal("SIGCONT");
    await expect.poll(appendAll, PATIENCE).not.toContain("rejected");
  });
});
