import { messageOf } from "@nonoka/core/internal";
import type { Redis } from "ioredis";
import { Connection } from "./connection.js";
import type { RedisOptions } from "./options.js";

/**
 * The settings by which this server, or any node of its cluster, can lose sessions: one finding each, with its fix.
 * Throws `store_unavailable` if the server cannot be reached.
 */
export async function checkRedis(options: RedisOptions): Promise<string[]> {
  const redis = new Connection(options);
  try {
    if ((await redis.send((client) => client.info("cluster"))).includes("cluster_enabled:1")) redis.joinCluster();
    const findings = await redis.send((client) =>
      Promise.all(("nodes" in client ? client.nodes("all") : [client]).map(checkNode)),
    );
    return findings.flat();
  } finally {
    await redis.close();
  }
}

async function checkNode(node: Redis): Promise<string[]> {
  // INFO gives most of it, and hosted servers that disable CONFIG still answer INFO.
  const info = await node.info();
  const field = (name: string): string | undefined => new RegExp(`^${name}:(.*)$`, "m").exec(info)?.[1];
  const findings = [
    ...eviction(field("maxmemory_policy"), field("maxmemory")),
    ...(await persistence(node, field("aof_enabled") === "1")),
  ];
  const { host, port, path } = node.options;
  return findings.map((finding) => `Redis at ${path ?? `${host}:${port}`} ${finding}`);
}

function eviction(policy: string | undefined, maxmemory: string | undefined): string[] {
  if (policy === undefined) return ["does not report its maxmemory-policy. Make sure that it is noeviction."];
  if (policy === "noeviction" || maxmemory === "0") return [];
  const victims = policy.startsWith("volatile") ? "finished sessions before retentionMs has passed" : "any session";
  return [`has maxmemory-policy ${policy}, so when full it can evict ${victims}. Set maxmemory-policy noeviction.`];
}

async function persistence(node: Redis, appendOnly: boolean): Promise<string[]> {
  const risk = "so a finished tool call could run again";
  const findings = appendOnly
    ? []
    : [`has appendonly off: a crash loses all since its last snapshot, ${risk}. Set appendonly yes.`];
  try {
    const fsync = await setting(node, "appendfsync");
    if (fsync !== "always") {
      findings.push(`has appendfsync ${fsync}: a power cut loses its last writes, ${risk}. Set appendfsync always.`);
    }
    if ((await setting(node, "no-appendfsync-on-rewrite")) === "yes") {
      findings.push(`stops syncing while it saves, ${risk} after a power cut. Set no-appendfsync-on-rewrite no.`);
    }
  } catch (error) {
    if (!/^(ERR|NOPERM)/.test(messageOf(error))) throw error;
    findings.push("has CONFIG disabled, so its appendfsync could not be checked. Make sure that it is always.");
  }
  return findings;
}

async function setting(node: Redis, name: string): Promise<unknown> {
  // The reply is a name and a value, as a list or as a map, depending on the client's protocol.
  return Object.values(await node.config("GET", name)).at(-1);
}
