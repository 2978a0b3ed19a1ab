import { setTimeout as sleep } from "node:timers/promises";
import { NonokaError, TransientError } from "@nonoka/core";
import type { Database } from "better-sqlite3";
import { isLocked } from "../database/errors.js";
import { retryDelay } from "../database/retry-delay.js";

export function checkDatabase(db: Database): void {
  if (typeof db?.prepare === "function" && typeof db.inTransaction === "boolean") return;
  throw new NonokaError("invalid_argument", "db must be a Database from better-sqlite3.");
}

/**
 * Runs `work` in a synced transaction on the user's connection, and leaves the connection's settings as they were. It
 * waits for the lock with the event loop free, and never yields once it has it, so no other work can join in.
 */
export async function withWriteLock<T>(db: Database, work: () => T, signal?: AbortSignal): Promise<T> {
  const busyTimeoutMs = setting(db, "busy_timeout");
  const giveUpAt = performance.now() + Number(busyTimeoutMs);
  for (;;) {
    signal?.throwIfAborted();
    const synchronous = db.inTransaction ? undefined : tryToBegin(db, busyTimeoutMs);
    if (synchronous !== undefined) return finish(db, work, synchronous);
    if (performance.now() >= giveUpAt)
      throw new TransientError(`The database ${db.name} stayed in another transaction for ${busyTimeoutMs} ms.`);
    await sleep(retryDelay());
  }
}

/** Gives the `synchronous` setting to go back to, or undefined if the database is locked. */
function tryToBegin(db: Database, busyTimeoutMs: string): string | undefined {
  let synchronous: string | undefined;
  db.exec("PRAGMA busy_timeout = 0");
  try {
    assertJournaled(db);
    synchronous = setting(db, "synchronous");
    // A commit that a power cut took back would be missing from a run that has recorded it as done.
    db.exec("PRAGMA synchronous = EXTRA; BEGIN IMMEDIATE");
    return synchronous;
  } catch (error) {
    if (synchronous !== undefined) db.exec(`PRAGMA synchronous = ${synchronous}`);
    if (isLocked(error)) return undefined;
    throw error;
  } finally {
    db.exec(`PRAGMA busy_timeout = ${busyTimeoutMs}`);
  }
}

function finish<T>(db: Database, work: () => T, synchronous: string): T {
  try {
    const result = work();
    db.exec("COMMIT");
    return result;
  } finally {
    if (db.inTransaction) db.exec("ROLLBACK");
    if (db.open) db.exec(`PRAGMA synchronous = ${synchronous}`);
  }
}

function assertJournaled(db: Database): void {
  const mode = setting(db, "journal_mode");
  if (mode !== "off" && (mode !== "memory" || db.memory)) return;
  throw new NonokaError(
    "store_not_durable",
    `The database ${db.name} has journal_mode = ${mode}, so a crash can leave half of a transaction. Use WAL.`,
  );
}

function setting(db: Database, name: string): string {
  return String(db.pragma(name, { simple: true }));
}
