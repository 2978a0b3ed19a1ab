import type { Database } from "better-sqlite3";
import { IN_JOURNAL } from "./schema.js";

/**
 * What deleted sessions still have in other tables. A large session would hold the write lock for seconds, so a delete
 * removes only its row and notes its key, and the rest goes in batches. Both methods must run in a transaction.
 */
export interface Remains {
  add(key: number): void;
  /** Removes about this many bytes, and at least one row. Says whether more may be left. */
  remove(bytes: number): boolean;
}

const TABLES = [
  { table: "step_updates", column: "record", ofSession: IN_JOURNAL.replaceAll("key", "@key") },
  { table: "checkpoints", column: "snapshot", ofSession: "session_key = @key" },
  { table: "session_inbox", column: "text", ofSession: "session_key = @key" },
  { table: "session_blobs", column: "data", ofSession: "session_key = @key" },
];

/** However small a row is, removing it may write a page. */
const ROW_BYTES = 2048;

export function prepareRemains(db: Database): Remains {
  const insert = db.prepare("INSERT OR IGNORE INTO session_remains VALUES (?)");
  const selectNext = db.prepare<[], number>("SELECT session_key FROM session_remains LIMIT 1").pluck();
  const forget = db.prepare("DELETE FROM session_remains WHERE session_key = ?");
  const tables = TABLES.map(({ table, column, ofSession }) => ({
    // In a file that began as format 1, a record's rowid can be past what a number holds.
    selectFirst: db
      .prepare<[{ key: number }], [rowid: bigint, bytes: bigint | null]>(
        `SELECT rowid, octet_length(${column}) FROM ${table} WHERE ${ofSession} LIMIT 1`,
      )
      .raw()
      .safeIntegers(),
    deleteRow: db.prepare<[bigint]>(`DELETE FROM ${table} WHERE rowid = ?`),
  }));

  return {
    add: (key) => void insert.run(key),

    remove(bytes) {
      let removed = 0;
      for (let key = selectNext.get(); key !== undefined; key = selectNext.get()) {
        for (const { selectFirst, deleteRow } of tables) {
          for (let row = selectFirst.get({ key }); row; row = selectFirst.get({ key })) {
            if (removed > 0 && removed >= bytes) return true;
            deleteRow.run(row[0]);
            removed += ROW_BYTES + Number(row[1]);
          }
        }
        forget.run(key);
      }
      return false;
    },
  };
}
