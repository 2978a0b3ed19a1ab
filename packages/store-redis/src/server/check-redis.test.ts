import { checkRedis } from "@nonoka/store-redis";
import { describe, expect, it, onTestFinished } from "vitest";
import { serverForTest } from "../../test/fixtures.js";
import { hasRedis, startCluster } from "../../test/redis-server.js";

describe.skipIf(!hasRedis)("checkRedis", () => {
  it.each([
    ["--appendonly yes --appendfsync always --maxmemory 1gb", []],
    ["--appendonly yes --appendfsync always --maxmemory-policy allkeys-lru", []],
    ["--appendonly no", ["Set appendonly yes", "Set appendfsync always"]],
    ["--appendonly yes", ["appendfsync everysec"]],
    ["--appendonly yes --appendfsync always --no-appendfsync-on-rewrite yes", ["no-appendfsync-on-rewrite no"]],
    ["--appendonly yes --appendfsync always --maxmemory 1gb --maxmemory-policy allkeys-lru", ["any session"]],
    ["--appendonly yes --appendfsync always --maxmemory 1gb --maxmemory-policy volatile-lru", ["finished sessions"]],
    ["--appendonly no --rename-command CONFIG HIDDEN", ["Set appendonly yes", "CONFIG disabled"]],
  ])("with %s finds %j", async (args, findings) => {
    const { url } = await serverForTest({ aof: false, args: args.split(" ") });
    expect(await checkRedis({ url })).toEqual(findings.map((finding) => expect.stringContaining(finding)));
  });

  it("checks every node of a cluster", async () => {
    const { nodes, url, stop } = await startCluster();
    onTestFinished(stop);
    await nodes[2]?.command("CONFIG", "SET", "appendfsync", "no");
    expect(await checkRedis({ url })).toEqual([expect.stringContaining(`:${nodes[2]?.port} has appendfsync no`)]);
  });
});
