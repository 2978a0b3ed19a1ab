// Stores the notes in SQLite and in Redis with the built packages of a checkout, and freezes them as a fixture.
//
// When the search terms or a backend's layout change, the last version with the old ones gets a folder of its own:
//
//   pnpm --filter @nonoka/e2e fixture:memories format-2 /path/to/built/checkout && pnpm format

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { MemoryBackend, MemoryEntry } from "@nonoka/core";
import { startRedis } from "../../../packages/store-redis/test/redis-server.js";
import { NOTES } from "../memories/notes.js";
import { dumpRedis } from "../redis-dump.js";

const [name, checkout] = process.argv.slice(2);
if (!name || !checkout) throw new Error("Name the fixture, such as format-2, and the checkout that is to write it.");
const target = join(import.meta.dirname, "../memories/fixtures", name);
if (existsSync(target)) throw new Error(`The fixture ${name} exists, and is never written again. Give a new name.`);

const { sqliteMemory } = await import(resolve(checkout, "packages/store-sqlite/dist/index.js"));
const { redisMemory } = await import(resolve(checkout, "packages/store-redis/dist/index.js"));
const save = (file: string, value: unknown): void => writeFileSync(join(target, file), JSON.stringify(value));

mkdirSync(target, { recursive: true });
save("sqlite.json", await fill(sqliteMemory({ path: join(target, "sqlite.db") })));
const redis = await startRedis();
try {
  save("redis.json", await fill(redisMemory({ url: redis.url })));
  save("redis-keys.json", await dumpRedis(redis));
} finally {
  await redis.stop();
}

/** Returns when each note was created, by its id. */
async function fill(memory: MemoryBackend): Promise<Record<string, number>> {
  const added: MemoryEntry[] = [];
  for (const [scope, notes] of Object.entries(NOTES)) {
    for (const note of notes) added.push(await memory.add(scope, note));
  }
  await memory.close();
  return Object.fromEntries(added.map(({ id, createdAt }) => [id, createdAt]));
}
