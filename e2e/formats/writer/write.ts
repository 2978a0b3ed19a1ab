// Stores one session per scenario in SQLite and in Redis, with the built packages, and freezes them as a fixture.
//
// A fixture is evidence of what a release wrote, so it is never written again. When the journal's format or a store's
// layout changes, the version that is about to be released gets a folder of its own, which the test finds by itself:
//
//   pnpm build && pnpm --filter @nonoka/e2e fixture format-2 && pnpm format

import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Runner } from "@nonoka/runtime";
import Database from "better-sqlite3";
import { startRedis } from "../../../packages/store-redis/test/redis-server.js";
import { dumpRedis } from "../redis-dump.js";
import type { Place } from "../restore.js";
import { OWNER, scenarios } from "../scenarios/index.mjs";
import { showListing, showSession } from "../shown.mjs";
import { storesAt } from "../stores.mjs";

const LEASE_MS = 3000;

const name = process.argv[2];
if (!name) throw new Error("Name the fixture, such as format-2.");
const target = join(import.meta.dirname, "../fixtures", name);
if (existsSync(target)) throw new Error(`The fixture ${name} exists, and is never written again. Give a new name.`);

const scratch = mkdtempSync(join(tmpdir(), "nonoka-"));
const output = join(scratch, "fixture");
const save = (file: string, value: unknown) => writeFileSync(join(output, file), JSON.stringify(value));
const redis = await startRedis({ aof: true });
try {
  mkdirSync(output);
  const path = join(scratch, "sessions.db");
  save("sqlite.json", await fill({ path }));
  const db = new Database(path);
  db.exec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)").close();
  cpSync(path, join(output, "sqlite.db"));

  save("redis.json", await fill({ url: redis.url }));
  save("redis-keys.json", await dumpRedis(redis));
  cpSync(output, target, { recursive: true });
} finally {
  await redis.stop();
  rmSync(scratch, { recursive: true });
}

/** Returns the ledgers so far, and what this version shows of the store. */
async function fill(place: Place) {
  const ledgers = Object.fromEntries(Object.keys(scenarios).map((id) => [id, storeSession(id, place)]));
  // The leases of the killed processes must have expired.
  await sleep(LEASE_MS);

  const stores = storesAt(place);
  const runner = new Runner(stores);
  try {
    await stores.memory.add(OWNER, { id: "tea", text: "Drinks green tea, 绿茶", metadata: { from: "chat" } });
    await stores.memory.add(OWNER, { id: "flat", text: "Rents the top flat" });
    const listing = await showListing(runner, OWNER);
    for (const [id, { stored, hasSnapshot }] of Object.entries(scenarios)) {
      if (!listing.byStatus[stored].includes(id)) throw new Error(`The session ${id} was not left ${stored}.`);
      if (hasSnapshot && !(await stores.checkpoint.readSnapshot(id))) throw new Error(`${id} has no snapshot.`);
    }
    const sessions: Record<string, unknown> = {};
    for (const { id } of listing.rows) sessions[id] = await showSession(runner, id);
    return { ledgers, listing, sessions, memories: (await stores.memory.list(OWNER)).entries };
  } finally {
    await runner.close();
  }
}

/** Runs a scenario in a process of its own, and returns its ledger. */
function storeSession(id: string, place: Place): unknown[] {
  const ledgerPath = join(scratch, "ledger");
  writeFileSync(ledgerPath, "");
  const args = [join(import.meta.dirname, "child.mjs"), JSON.stringify({ id, place, ledgerPath, leaseMs: LEASE_MS })];
  const { status, signal } = spawnSync(process.execPath, args, { stdio: "inherit", timeout: 60_000 });
  if (scenarios[id].stored === "interrupted" ? signal !== "SIGKILL" : status !== 0)
    throw new Error(`The process for ${id} ended with ${signal ?? status}.`);
  const lines = readFileSync(ledgerPath, "utf8").split("\n");
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}
