// Prints how long each step takes on each store, and the longest Redis command in it.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startRedis } from "../../packages/store-redis/test/redis-server.js";
import { useScreenshotSession } from "./scenario.js";

const rows: Record<string, Record<string, number>> = {};

async function time(name: string, column: string, work: () => Promise<void>): Promise<void> {
  const start = performance.now();
  await work();
  rows[name] = { ...rows[name], [column]: Math.round(performance.now() - start) };
}

const folder = mkdtempSync(join(tmpdir(), "nonoka-"));
const redis = await startRedis({ args: ["--slowlog-log-slower-than", "200", "--slowlog-max-len", "100000"] });
try {
  await useScreenshotSession({ path: join(folder, "sessions.db") }, (name, work) => time(name, "SQLite, ms", work));
  await useScreenshotSession({ url: redis.url }, async (name, work) => {
    await redis.command("SLOWLOG", "RESET");
    await time(name, "Redis, ms", work);
    const log = (await redis.command("SLOWLOG", "GET", 100_000)) as [number, number, number][];
    const longest = Math.max(0, ...log.map(([, , microseconds]) => microseconds));
    Object.assign(rows[name] ?? {}, { "Longest command, ms": Math.ceil(longest / 1000) });
  });
  console.table(rows);
} finally {
  await redis.stop();
  rmSync(folder, { recursive: true, force: true });
}
