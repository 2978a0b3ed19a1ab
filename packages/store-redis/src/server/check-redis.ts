import type { Redis } from "ioredis";
import { Connection } from "./connection.js";
import type { RedisOptions } from "./options.js";
import { infoField, infoOf, unsafeSettings } from "./settings.js";

/**
 * The settings by which this server, or any node of its cluster, can lose sessions: one finding each, with its fix.
 * Throws `store_unavailable` if the server cannot be reached.
 *
 * @example
 * ```ts
 * import { checkRedis } from "@nonoka/store-redis";
 *
 * for (const finding of await checkRedis({ url: "redis://127.0.0.1:6379" })) console.warn(finding);
 * ```
 */
export async function checkRedis(options: RedisOptions): Promise<string[]> {
  const redis = new Connection(options);
  const checkNode = async (node: Redis): Promise<string[]> => unsafeSettings(node, await infoOf(node));
  try {
    const info = await redis.send(async (client) => ("nodes" in client ? "" : infoOf(client)));
    if (infoField(info, "cluster_enabled") === "1") redis.joinCluster();
    const findings = await redis.send((client) =>
      Promise.all(("nodes" in client ? client.nodes("all") : [client]).map(checkNode)),
    );
    return findings.flat();
  } finally {
    await redis.close();
  }
}
