import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type SqliteOptions, sqliteStore } from "@nonoka/store-sqlite";
import Sqlite from "better-sqlite3";
import { onTestFinished } from "vitest";

/** The path of a database that does not exist yet, in a folder that goes when the test ends. */
export function newPath(): string {
  const folder = mkdtempSync(join(tmpdir(), "nonoka-sqlite-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return join(folder, "sessions.db");
}

export function openStore(options: SqliteOptions) {
  const store = sqliteStore(options);
  onTestFinished(() => store.close());
  return store;
}

/** The file as another program sees it. */
export function openRaw(path: string) {
  const db = new Sqlite(path);
  onTestFinished(() => void db.close());
  return db;
}
