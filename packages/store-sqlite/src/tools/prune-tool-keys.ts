import { setTimeout as sleep } from "node:timers/promises";
import { type Duration, NonokaError } from "@nonoka/core";
import { DURATION, parseDuration } from "@nonoka/core/internal";
import type { Database } from "better-sqlite3";
import { storeError } from "../database/errors.js";
import { retryDelay } from "../database/retry-delay.js";
import { removeKeys } from "./tool-keys.js";
import { checkDatabase, withWriteLock } from "./write-lock.js";

export interface PruneOptions {
  db: Database;
  /** Must be longer than any session can still be resumed, edited or forked: a call whose key is gone can run again. */
  olderThan: Duration;
}

const BATCH = 1000;

/**
 * Deletes the old keys and results of transactional tools, a batch at a time. Gives their number.
 *
 * @example
 * ```ts
 * import { pruneToolKeys } from "@nonoka/store-sqlite";
 * import Database from "better-sqlite3";
 *
 * await pruneToolKeys({ db: new Database("shop.db"), olderThan: "90d" });
 * ```
 */
export async function pruneToolKeys({ db, olderThan }: PruneOptions): Promise<number> {
  checkDatabase(db);
  const ageMs = parseDuration(olderThan);
  if (!ageMs) throw new NonokaError("invalid_argument", `olderThan must be above 0: ${DURATION}.`);
  const before = Date.now() - ageMs;
  for (let total = 0; ; await sleep(retryDelay())) {
    const count = await withWriteLock(db, () => removeKeys(db, before, BATCH)).catch((error) => {
      throw storeError(db.name, error);
    });
    total += count;
    if (count < BATCH) return total;
  }
}
