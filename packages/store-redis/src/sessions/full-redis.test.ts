import type { CheckpointStore } from "@nonoka/core";
import { redisMemory } from "@nonoka/store-redis";
import { describe, expect, it } from "vitest";
import {
  claim,
  clusterForTest,
  ids,
  journal,
  OK,
  openStore,
  post,
  restoreFormat1,
  serverForTest,
  start,
  summary,
  write,
} from "../../test/fixtures.js";
import { hasRedis, type RedisServer } from "../../test/redis-server.js";

const FULL = { code: "store_full" };
const blobs = [{ key: "k", data: Buffer.from("image") }];

const fill = (...nodes: RedisServer[]) =>
  Promise.all(nodes.map((node) => node.command("CONFIG", "SET", "maxmemory", 1)));
const keysOf = async (nodes: RedisServer[], pattern: string) =>
  (await Promise.all(nodes.map((node) => node.command("KEYS", pattern)))).flat().sort();

/** As the runtime does it, after once changing its mind. */
async function erase(store: CheckpointStore, id: string) {
  expect(await store.describe(id)).toBeDefined();
  expect(await store.acquire(id, claim("b", { replace: "old" }))).toMatchObject({ status: "acquired" });
  await store.release(id, "b");
  expect(await store.acquire(id, claim("c"))).toMatchObject({ status: "acquired" });
  expect(await journal(store, id)).toContain("first");
  expect(await store.renew(id, "c", 600_000)).toMatchObject({ status: "ok" });
  expect(await store.delete(id, "c", { text: "gone", keepMs: 600_000 })).toBe(true);
}

describe.skipIf(!hasRedis)("a full Redis", () => {
  it.each(["server", "cluster"])("lets every kind of session be deleted, on a %s", async (kind) => {
    const nodes = kind === "cluster" ? (await clusterForTest()).nodes : [await serverForTest()];
    const url = nodes[0]?.url ?? "";
    const before = openStore({ url, retentionMs: 600_000 });
    await start(before, "done", { summary: summary({ status: "completed" }), blobs, snapshot: "state", release: true });
    await start(before, "mail", { summary: summary({ status: "paused" }), release: true });
    await post(before, "mail", "1", "2");
    await start(before, "timer", { summary: summary({ wakeAt: 5 }), release: true });
    await before.close();
    await fill(...nodes);

    const store = openStore({ url });
    expect(ids((await store.due({ limit: 9 })).rows)).toEqual(["timer", "mail"]);
    for (const { id } of (await store.list({ limit: 9 })).rows) await erase(store, id);
    expect(await keysOf(nodes, "*:[eo]*")).toEqual([]);
    await store.close();
    expect(await keysOf(nodes, "*")).toEqual(["done", "mail", "timer"].map((id) => `nonoka:{session:${id}}:tombstone`));
  });

  it("lets sessions and memories in format 1 be deleted", async () => {
    const server = await serverForTest();
    await restoreFormat1(server);
    await fill(server);
    const [store, memory] = [openStore({ url: server.url }), redisMemory({ url: server.url })];
    for (const { id } of (await store.list({ limit: 9 })).rows) await erase(store, id);
    for (const { id } of (await memory.list("ann")).entries) expect(await memory.delete("ann", id)).toBe(true);
    await expect(memory.add("ann", { text: "Likes coffee" })).rejects.toMatchObject(FULL);
    await Promise.all([store.close(), memory.close()]);
    expect(await keysOf([server], "*")).toEqual(await keysOf([server], "*:tombstone"));
  });

  it("refuses all that adds data, and keeps nothing of it", async () => {
    const server = await serverForTest();
    const store = openStore({ url: server.url });
    await start(store, "s", { release: true });
    await fill(server);
    await store.acquire("s", claim("b"));
    const keys = await keysOf([server], "*");

    for (const attempt of [
      () => store.acquire("new", claim("a")),
      () => store.post("new", { id: "1", text: "hello", keepMs: 600_000 }),
      () => store.post("s", { id: "1", text: "hello" }),
      () => store.append("s", write("b", 1, ["second"], { release: true })),
      () => store.append("s", write("b", 1, ["second"], { blobs })),
      () => store.append("s", write("b", 1, ["x".repeat(1_000_000)])),
      () => store.append("s", write("b", 1, [], { snapshot: "state" })),
      () => store.append("s", write("b", 1, [], { summary: summary({ status: "paused", wakeAt: 5 }) })),
    ]) {
      await expect(attempt()).rejects.toMatchObject(FULL);
    }
    expect(await keysOf([server], "*")).toEqual(keys);
    expect(await store.renew("s", "b", 600_000)).toEqual(OK);
    expect(await journal(store, "s")).toEqual(["first"]);
  });
});
