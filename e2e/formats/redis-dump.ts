import type { RedisServer } from "../../packages/store-redis/test/redis-server.js";

/** By key. `contents` are the arguments of the one plain command that makes the key again. */
export type RedisDump = Record<string, { type: keyof typeof TYPES; contents: string[] }>;

/** Each type is read in a script, whose reply is a flat list of strings whatever protocol the client speaks. */
const TYPES = {
  hash: { read: "return redis.call('HGETALL', KEYS[1])", write: "HSET" },
  list: { read: "return redis.call('LRANGE', KEYS[1], 0, -1)", write: "RPUSH" },
  zset: {
    read: `local all = redis.call('ZRANGE', KEYS[1], 0, -1, 'WITHSCORES')
      for i = 1, #all, 2 do all[i], all[i + 1] = all[i + 1], all[i] end
      return all`,
    write: "ZADD",
  },
};

export async function dumpRedis(server: RedisServer): Promise<RedisDump> {
  const dump: RedisDump = {};
  for (const key of ((await server.command("KEYS", "*")) as string[]).sort()) {
    const type = (await server.command("TYPE", key)) as keyof typeof TYPES;
    if (!TYPES[type] || (await server.command("PTTL", key)) !== -1)
      throw new Error(`${key} expires, or is of a new type (${type}). Teach the dump to keep it.`);
    dump[key] = { type, contents: (await server.command("EVAL", TYPES[type].read, 1, key)) as string[] };
  }
  return dump;
}

export async function restoreRedis(server: RedisServer, dump: RedisDump): Promise<void> {
  for (const [key, { type, contents }] of Object.entries(dump))
    await server.command(TYPES[type].write, key, ...contents);
}
