import type { Database } from "better-sqlite3";
import type { TermIndex } from "./term-index.js";

/** The entries that a migration took out of the index, and that have yet to be put back. */
export interface Unindexed {
  has(scope: string): boolean;
  nextBatch(scope: string): { key: number; text: string }[];
  /** Does nothing if the entry has since been deleted, or indexed by another process. */
  index(scope: string, key: number, terms: string[]): void;
  remove(scope: string, key: number): boolean;
}

/** A batch ends at either limit, which keeps the event loop and the write lock from being held for long. */
const BATCH_ENTRIES = 100;
const BATCH_CHARACTERS = 20_000;

export function prepareUnindexed(db: Database, termIndex: TermIndex): Unindexed {
  const selectAny = db.prepare<[string]>("SELECT 1 FROM memory_unindexed WHERE scope = ? LIMIT 1");
  // A left join, so that an entry deleted by hand still leaves the queue.
  const selectBatch = db.prepare<[string], { key: number; text: string }>(
    `SELECT key, coalesce(text, '') AS text FROM memory_unindexed AS queue LEFT JOIN memory_entries USING (key)
     WHERE queue.scope = ? ORDER BY queue.key LIMIT ${BATCH_ENTRIES}`,
  );
  const deleteOne = db.prepare<[string, number]>("DELETE FROM memory_unindexed WHERE scope = ? AND key = ?");
  const remove = (scope: string, key: number): boolean => deleteOne.run(scope, key).changes > 0;

  return {
    remove,
    has: (scope) => selectAny.get(scope) !== undefined,

    nextBatch(scope) {
      const batch = [];
      let characters = 0;
      for (const row of selectBatch.iterate(scope)) {
        batch.push(row);
        characters += row.text.length;
        if (characters >= BATCH_CHARACTERS) break;
      }
      return batch;
    },

    index(scope, key, terms) {
      if (remove(scope, key)) termIndex.add(scope, key, terms);
    },
  };
}
