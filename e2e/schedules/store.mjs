import { join } from "node:path";

/** So that a loaded machine does not look like an outage. */
const TIMEOUT_MS = 60_000;

/** It loads only the driver that it needs, since starting workers is most of what the test costs. */
export async function openStore(folder, redisUrl) {
  if (redisUrl) return (await import("@nonoka/store-redis")).redisStore({ url: redisUrl, timeoutMs: TIMEOUT_MS });
  const { sqliteStore } = await import("@nonoka/store-sqlite");
  return sqliteStore({ path: join(folder, "sessions.db"), busyTimeoutMs: TIMEOUT_MS });
}
