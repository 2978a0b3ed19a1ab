import type { Database, Statement } from "better-sqlite3";
import { prepareVersionCheck, type Schema } from "./schema.js";

export class Transactions {
  readonly #db: Database;
  readonly #checkVersion: () => number;
  readonly #begin: Statement;
  readonly #commit: Statement;
  #syncing = false;

  constructor(db: Database, schema: Schema) {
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
  run(sync: boolean, work: () => void): void {
    this.setSync(sync);
    this.#begin.run();
    try {
      // A newer release may have migrated the file since it was opened.
      this.#checkVersion();
      work();
      this.#commit.run();
    } catch (error) {
      if (this.#db.inTransaction) this.#db.exec("ROLLBACK");
      throw error;
    }
  }
}
