import { fork, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type SqliteOptions, sqliteMemory, sqliteStore } from "@nonoka/store-sqlite";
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

export function openMemory(options: SqliteOptions) {
  const memory = sqliteMemory(options);
  onTestFinished(() => memory.close());
  return memory;
}

export const CHILD = fileURLToPath(new URL("child.mjs", import.meta.url));

export function startChild(...args: string[]) {
  const child = fork(CHILD, args, { execArgv: [], stdio: ["ignore", "ignore", "inherit", "ipc"] });
  onTestFinished(() => void child.kill("SIGKILL"));
  return child;
}

/** The database's files that hold the text. Another process reads them, since closing a file drops this one's locks. */
export function filesWith(path: string, text: string): string[] {
  const { status, stdout } = spawnSync("grep", ["-rlaF", text, dirname(path)], { encoding: "utf8" });
  if (status !== 0 && status !== 1) throw new Error("grep has failed.");
  return stdout.split("\n").flatMap((file) => (file ? basename(file) : []));
}

/** The file as another program sees it. */
export function openRaw(path: string) {
  const db = new Sqlite(path);
  onTestFinished(() => void db.close());
  return db;
}
