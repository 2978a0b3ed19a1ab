import { type Database, LONG_MS } from "../database/database.js";

const EVERY_MS = 60_000;
const AT_ONCE = 100;

/** Removes what has expired, in the background, as the store is used. Until then it is only hidden. */
export class Sweeper {
  readonly #database: Database;
  #nextAt = 0;
  #sweeping: Promise<void> | undefined;
  #isStopped = false;

  constructor(database: Database) {
    this.#database = database;
  }

  nudge(): void {
    if (this.#sweeping || performance.now() < this.#nextAt) return;
    this.#nextAt = performance.now() + EVERY_MS;
    // Errors are dropped: if the store cannot be used, its callers' own statements will tell them.
    this.#sweeping = this.#sweep()
      .catch(() => {})
      .finally(() => {
        this.#sweeping = undefined;
      });
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await this.#sweeping;
  }

  async #sweep(): Promise<void> {
    const database = this.#database;
    for (let hasMore = true; hasMore && !this.#isStopped; )
      hasMore = (await database.query(`SELECT ${database.schema}.sweep(${AT_ONCE})`, [], LONG_MS))[0]?.[0] === "t";
  }
}
