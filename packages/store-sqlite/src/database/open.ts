import { accessSync, constants, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { NonokaError } from "@nonoka/core";
import Sqlite, { type Database } from "better-sqlite3";
import { migrate, type Schema, versionOf } from "./schema.js";

export const IN_MEMORY = ":memory:";

/** Opens the file with the schema in place. Never waits for a lock: it throws, and can be called again. */
export function openDatabase(path: string, schema: Schema): Database {
  assertDriverFits();
  const version = path === IN_MEMORY ? 0 : admitFile(path, schema);
  const db = new Sqlite(path, { timeout: 0 });
  try {
    db.exec(`
      PRAGMA page_size = 2048; -- For a new file. A commit writes whole pages, and most records are far smaller.
      PRAGMA journal_mode = WAL;
      PRAGMA synchronous = NORMAL;
      PRAGMA secure_delete = ON; -- Always, since any write may free a page or replace a summary.
      PRAGMA fullfsync = ON; -- On macOS a plain fsync stops at the drive's cache.
      PRAGMA cache_size = -2000; -- The driver asks for 16 MB, and a journal is written once and seldom read.
      PRAGMA journal_size_limit = ${16 * 1024 * 1024};
    `);
    if (version < schema.migrations.length) migrate(db, schema);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** pnpm installs the driver's newest major whatever the Node, and on one that is too old it crashes the process. */
function assertDriverFits(): void {
  if (Number.parseInt(process.versions.node, 10) >= 22) return;
  const { version } = createRequire(import.meta.url)("better-sqlite3/package.json") as { version: string };
  if (Number.parseInt(version, 10) < 13) return;
  throw new NonokaError(
    "store_unavailable",
    `better-sqlite3 ${version} needs Node 22 or later. Upgrade Node, or override better-sqlite3 with ^12.11.1.`,
  );
}

/** Creates the file, or checks that it is one we may use without changing a byte of it. Returns its version. */
function admitFile(path: string, schema: Schema): number {
  if (!existsSync(path)) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    // SQLite gives -wal and -shm the mode of this file. Appending nothing is safe when processes race to create it.
    writeFileSync(path, "", { flag: "a", mode: 0o600 });
  }
  // SQLite would fall back to reading, and leave read-only -wal and -shm files that outlast the fix.
  accessSync(path, constants.R_OK | constants.W_OK);
  // On closing, a writer folds an existing log into the file, while a reader leaves a new one behind.
  const db = new Sqlite(path, { timeout: 0, readonly: existsSync(`${path}-wal`) });
  try {
    return db.transaction(() => versionOf(db, schema))();
  } finally {
    db.close();
  }
}
