import type { Database } from "better-sqlite3";
import { prepareVersionCheck, type Schema } from "./schema.js";

/** Runs `work` under the write lock, all or none. With `sync`, the commit reaches the disk before it returns. */
export type Transact = (sync: boolean, work: () => void) => void;

export function prepareTransact(db: Database, schema: Schema): Transact {
  const checkVersion = prepareVersionCheck(db, schema);
  const transaction = db.transaction((work: () => void) => {
    // A newer release may have migrated the file since it was opened.
    checkVersion();
    work();
  });
  let syncing = false;

  return (sync, work) => {
    if (sync !== syncing) {
      db.exec(sync ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL");
      syncing = sync;
    }
    transaction.immediate(work);
  };
}
