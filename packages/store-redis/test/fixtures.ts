import { readFileSync } from "node:fs";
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

/** Replaces all keys with those that the last version of format 1 wrote. */
export async function restoreFormat1(server: RedisServer) {
  const commands = readFileSync(new URL("format-1.jsonl", import.meta.url), "utf8")
    .trim()
    .split("\n");
  await server.command("FLUSHALL");
  for (const line of commands) await server.command(...(JSON.parse(line) as [string, ...string[]]));
}

/** The bytes in the largest command so far, on a server that was started with `LOG_EVERY_COMMAND`. */
export async function largestCommand(server: RedisServer): Promise<number> {
  const log = (await server.command("SLOWLOG", "GET", 100_000)) as [number, number, number, string[]][];
  const bytesOf = (arg: string) => arg.length + Number(/\((\d+) more bytes\)$/.exec(arg)?.[1] ?? 0);
  return Math.max(...log.map(([, , , args]) => args.reduce((sum, arg) => sum + bytesOf(arg), 0)));
}

export const LOG_EVERY_COMMAND = { args: ["--slowlog-log-slower-than", "0", "--slowlog-max-len", "100000"] };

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
