export { redisMemory } from "./memory/redis-memory.js";
export { checkRedis } from "./server/check-redis.js";
export type { RedisOptions } from "./server/options.js";
export { type RedisStoreOptions, redisStore } from "./sessions/redis-store.js";
