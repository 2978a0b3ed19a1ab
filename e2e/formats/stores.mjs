import { redisMemory, redisStore } from "@nonoka/store-redis";
import { sqliteMemory, sqliteStore } from "@nonoka/store-sqlite";

/** The Runner's options for a SQLite `{ path }` or a Redis `{ url }`. */
export function storesAt(place) {
  return place.url
    ? { checkpoint: redisStore(place), memory: redisMemory(place) }
    : { checkpoint: sqliteStore(place), memory: sqliteMemory(place) };
}
