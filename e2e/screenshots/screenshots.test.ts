import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, it, onTestFinished } from "vitest";
import { hasRedis, startRedis } from "../../packages/store-redis/test/redis-server.js";
import { useScreenshotSession } from "./scenario.js";

function databasePath() {
  const folder = mkdtempSync(join(tmpdir(), "nonoka-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return join(folder, "sessions.db");
}

describe("a session of 100 screenshots of 5 MB, in a 256 MB heap", { timeout: 600_000 }, () => {
  it("is run, listed, read, followed, approved, cancelled and deleted on SQLite", async () => {
    await expect(useScreenshotSession({ path: databasePath() })).resolves.toBeUndefined();
  });

  it.skipIf(!hasRedis)("is so on Redis, where it then leaves no image behind", async () => {
    const redis = await startRedis({ args: ["--auto-aof-rewrite-percentage", "0"] });
    onTestFinished(() => redis.stop());
    await useScreenshotSession({ url: redis.url, timeoutMs: 60_000 });
    expect(await redis.command("KEYS", "*:blobs")).toEqual([]);
  });
});

it("runs and loads a session of 100 results of 3 MB of text in a 256 MB heap", { timeout: 300_000 }, async () => {
  const args = ["--max-old-space-size=256", join(import.meta.dirname, "long-results.mjs"), databasePath()];
  expect((await promisify(execFile)(process.execPath, args)).stdout).toBe("Done.\n");
});
