import { checkKeyOwner, type KeyOwner } from "@nonoka/core/internal";
import type { Database } from "better-sqlite3";
import { storeError } from "../database/errors.js";
import { removeKeysOf } from "./tool-keys.js";
import { checkDatabase, withWriteLock } from "./write-lock.js";

/**
 * Deletes the keys and results of an owner's calls, and gives their number. Call it after `runner.eraseOwner`.
 *
 * @example
 * ```ts
 * import { eraseToolKeys } from "@nonoka/store-sqlite";
 * import Database from "better-sqlite3";
 *
 * await eraseToolKeys({ db: new Database("shop.db"), owner: "ann", tenant: "acme" });
 * ```
 */
export async function eraseToolKeys({ db, ...whose }: { db: Database } & KeyOwner): Promise<number> {
  checkDatabase(db);
  checkKeyOwner(whose);
  return withWriteLock(db, () => removeKeysOf(db, whose)).catch((error) => {
    throw storeError(db.name, error);
  });
}
