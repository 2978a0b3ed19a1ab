import { type RedisStoreOptions, redisStore } from "@nonoka/store-redis";
import { Redis } from "ioredis";
import { onTestFinished } from "vitest";
import { type RedisServer, type RedisServerOptions, startCluster, startRedis, startReplica } from "./redis-server.js";

export * from "../../testing/src/conformance/store-fixtures.js";

export async function serverForTest(options?: RedisServerOptions) {
  const server = await startRedis(options);
  onTestFinished(() => server.stop());
  return server;
}

export async function replicaForTest(primary: RedisServer) {
  const replica = await startReplica(primary);
  onTestFinished(() => replica.stop());
  return replica;
}

export async function clusterForTest(options?: RedisServerOptions) {
  const cluster = await startCluster(options);
  onTestFinished(() => cluster.stop());
  return cluster;
}

export function openStore(options: RedisStoreOptions) {
  const store = redisStore(options);
  onTestFinished(() => store.close());
  return store;
}

/** A real client that passes each script through `gate`, which can count it, hold it back or fail it. */
export function gatedClient(url: string, gate: () => unknown) {
  const client = new Redis(url);
  const evalsha = client.evalsha.bind(client);
  client.evalsha = async (...args: unknown[]) => {
    await gate();
    return Reflect.apply(evalsha, client, args);
  };
  onTestFinished(() => client.disconnect());
  return client;
}
