import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { hasRedis, startRedis } from "../../packages/store-redis/test/redis-server.js";
import { useScreenshotSession } from "./scenario.js";

describe("a session of 100 screenshots of 5 MB, in a 256 MB heap", { timeout: 600_000 }, () => {
  it("is run, listed, read, followed, approved, cancelled and deleted on SQLite", async () => {
    const folder = mkdtempSync(join(tmpdir(), "nonoka-"));
    onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
    await expect(useScreenshotSession({ path: join(folder, "sessions.db") })).resolves.toBeUndefined();
  });

  it.skipIf(!hasRedis)("is so on Redis, where it then leaves no image behind", async () => {
    const redis = await startRedis({ args: ["--auto-aof-rewrite-percentage", "0"] });
    onTestFinished(() => redis.stop());
    await useScreenshotSession({ url: redis.url, timeoutMs: 60_000 });
    expect(await redis.command("KEYS", "*:blobs")).toEqual([]);
  });
});
