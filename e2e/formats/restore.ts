import { copyFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type RedisServer, startRedis } from "../../packages/store-redis/test/redis-server.js";
import { restoreRedis } from "./redis-dump.js";

export type Place = { path: string } | { url: string };

export interface WorkingCopy {
  place: Place;
  server?: RedisServer;
  remove(): void | Promise<void>;
}

/** Each makes a working copy of the fixture in a folder. */
export const restorers = {
  async sqlite(fixture: string): Promise<WorkingCopy> {
    const folder = mkdtempSync(join(tmpdir(), "nonoka-"));
    const path = join(folder, "sessions.db");
    copyFileSync(join(fixture, "sqlite.db"), path);
    return { place: { path }, remove: () => rmSync(folder, { recursive: true }) };
  },
  async redis(fixture: string): Promise<WorkingCopy> {
    const server = await startRedis({ aof: true });
    await restoreRedis(server, JSON.parse(readFileSync(join(fixture, "redis-keys.json"), "utf8")));
    return { place: { url: server.url }, server, remove: () => server.stop() };
  },
};
