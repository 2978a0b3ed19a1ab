import type { MemoryEntry } from "@nonoka/core";
import { searchTerms } from "@nonoka/core/store";
import type { Database } from "better-sqlite3";
import { NEWEST, pageOf, placeOf } from "../database/page.js";
import { prepareTermIndex } from "./term-index.js";
import { prepareUnindexed, type Unindexed } from "./unindexed.js";

/** The statements behind the backend's methods. Those that write must run in a transaction. */
export interface Entries {
  unindexed: Unindexed;
  beforeVacuum(): void;
  /** Says whether it replaced an entry. */
  put(scope: string, entry: MemoryEntry): boolean;
  remove(scope: string, id: string): boolean;
  search(scope: string, terms: string[], limit: number): MemoryEntry[];
  list(scope: string, limit: number, cursor?: string): { entries: MemoryEntry[]; cursor: string | undefined };
}

interface StoredEntry {
  key: number;
  id: string;
  text: string;
  metadata: string | null;
  createdAt: number;
}

const SELECT = "SELECT key, id, text, metadata, created_at AS createdAt FROM memory_entries WHERE scope = ?";

export function prepareEntries(db: Database): Entries {
  const index = prepareTermIndex(db);
  const unindexed = prepareUnindexed(db, index);
  const insert = db.prepare(
    "INSERT INTO memory_entries (scope, id, text, metadata, created_at) VALUES (?, ?, ?, ?, ?)",
  );
  const deleteOne = db
    .prepare<[string, string], number>("DELETE FROM memory_entries WHERE scope = ? AND id = ? RETURNING key")
    .pluck();
  const count = db.prepare<[string], number>("SELECT count(*) FROM memory_entries WHERE scope = ?").pluck();
  const selectOne = db.prepare<[string, number], StoredEntry>(`${SELECT} AND key = ?`);
  const selectPage = db.prepare<[string, number, number, number], StoredEntry>(
    `${SELECT} AND (created_at, key) < (?, ?) ORDER BY created_at DESC, key DESC LIMIT ?`,
  );

  function remove(scope: string, id: string): boolean {
    const key = deleteOne.get(scope, id);
    if (key === undefined) return false;
    index.remove(key);
    unindexed.remove(scope, key);
    return true;
  }

  return {
    unindexed,
    beforeVacuum: index.rebuild,
    remove,

    put(scope, { id, text, metadata, createdAt }) {
      const hasReplaced = remove(scope, id);
      const { lastInsertRowid } = insert.run(scope, id, text, JSON.stringify(metadata) ?? null, createdAt);
      index.add(scope, Number(lastInsertRowid), searchTerms(text));
      return hasReplaced;
    },

    // In a transaction, so that the index and the entries are read at one moment.
    search: db.transaction((scope: string, terms: string[], limit: number) =>
      index
        .rank(scope, terms, count.get(scope) ?? 0, limit)
        .flatMap((key) => selectOne.all(scope, key))
        .map(memoryEntry),
    ),

    list(scope, limit, after) {
      const found = selectPage.all(scope, ...(placeOf(after) ?? NEWEST), limit + 1);
      const { rows, cursor } = pageOf(found, limit, ({ createdAt }) => createdAt);
      return { entries: rows.map(memoryEntry), cursor };
    },
  };
}

function memoryEntry({ id, text, createdAt, metadata }: StoredEntry): MemoryEntry {
  return metadata === null ? { id, text, createdAt } : { id, text, createdAt, metadata: JSON.parse(metadata) };
}
