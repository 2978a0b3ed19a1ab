import { randomUUID } from "node:crypto";
import { type RedisOptions, redisMemory, redisStore } from "@nonoka/store-redis";
import { memoryConformance, storeConformance } from "@nonoka/testing";
import { Cluster, Redis } from "ioredis";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { hasRedis, type RedisServer, startCluster, startRedis } from "../test/redis-server.js";

describe.skipIf(!hasRedis)("conformance", () => {
  let server: RedisServer;
  let cluster: Awaited<ReturnType<typeof startCluster>>;
  let client: Redis;
  let clusterClient: Cluster;

  beforeAll(async () => {
    [server, cluster] = await Promise.all([startRedis(), startCluster()]);
    client = new Redis(server.url, { keyPrefix: "app:", stringNumbers: true, protocol: 2, lazyConnect: true });
    clusterClient = new Cluster([cluster.url]);
  });

  afterAll(async () => {
    client.disconnect();
    clusterClient.disconnect();
    await Promise.all([server.stop(), cluster.stop()]);
  });

  describe.each<[string, () => RedisOptions]>([
    ["a server's url", () => ({ url: server.url })],
    ["a client with settings of its own", () => ({ client })],
    ["the url of a cluster's node", () => ({ url: cluster.url })],
    ["a cluster's client", () => ({ client: clusterClient })],
  ])("with %s", (_, target) => {
    const options = () => ({ ...target(), prefix: `${randomUUID()}:` });
    for (const { name, run } of storeConformance(() => redisStore(options()))) it(`redisStore ${name}`, run);
    for (const { name, run } of memoryConformance(() => redisMemory(options()))) it(`redisMemory ${name}`, run);
  });

  it("spreads sessions over every node of a cluster", async () => {
    const store = redisStore({ client: clusterClient, prefix: "spread:" });
    for (let i = 0; i < 30; i++) await store.acquire(`{same}${i}`, { token: "a", holder: "test", ttlMs: 60_000 });
    await store.close();
    for (const node of cluster.nodes) expect(await node.command("KEYS", "spread:*")).not.toEqual([]);
  });
});
