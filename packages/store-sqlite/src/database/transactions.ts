import type { Database, Statement } from "better-sqlite3";
import { rewindLog } from "./checkpoint.js";
import { isFull } from "./errors.js";
import { limitGrowth } from "./growth-limit.js";
import { prepareVersionCheck, type Schema } from "./schema.js";

export interface WriteMode {
  /** Whether the commit reaches the disk before it returns. */
  sync: boolean;
  /** Set for the writes that deleting takes, which may use the disk space that is kept free of all others. */
  mayUseReserve?: boolean | undefined;
}

export const SYNCED: WriteMode = { sync: true };
export const UNSYNCED: WriteMode = { sync: false };
export const DELETING: WriteMode = { sync: true, mayUseReserve: true };

/** Other programs use the disk too. */
const MEASURE_DISK_EVERY_MS = 1000;

export class Transactions {
  readonly #db: Database;
  readonly #checkVersion: () => number;
  readonly #begin: Statement;
  readonly #commit: Statement;
  readonly #onRollback: () => void;
  #syncing = false;
  #measureDiskAt = 0;

  constructor(db: Database, schema: Schema, onRollback: () => void) {
    this.#onRollback = onRollback;
    this.#db = db;
    this.#checkVersion = prepareVersionCheck(db, schema);
    this.#begin = db.prepare("BEGIN IMMEDIATE");
    this.#commit = db.prepare("COMMIT");
  }

  /** Whether commits from now on reach the disk before they return. */
  setSync(sync: boolean): void {
    if (sync === this.#syncing) return;
    this.#db.exec(sync ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL");
    this.#syncing = sync;
  }

  /** Runs `work` under the write lock, all or none. */
  run<T>({ sync, mayUseReserve }: WriteMode, work: () => T): T {
    this.setSync(sync);
    if (performance.now() >= this.#measureDiskAt) {
      limitGrowth(this.#db);
      this.#measureDiskAt = performance.now() + MEASURE_DISK_EVERY_MS;
    }
    try {
      return this.#attempt(work);
    } catch (error) {
      if (!isFull(error)) throw error;
    }
    // The log may have space to reuse, and the disk more room than when it was measured.
    rewindLog(this.#db);
    limitGrowth(this.#db, mayUseReserve);
    try {
      return this.#attempt(work);
    } finally {
      if (mayUseReserve) limitGrowth(this.#db);
    }
  }

  #attempt<T>(work: () => T): T {
    this.#begin.run();
    try {
      // A newer release may have migrated the file since it was opened.
      this.#checkVersion();
      const result = work();
      this.#commit.run();
      return result;
    } catch (error) {
      if (this.#db.inTransaction) this.#db.exec("ROLLBACK");
      this.#onRollback();
      throw error;
    }
  }
}
