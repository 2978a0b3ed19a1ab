import type { MemoryBackend } from "@nonoka/core";
import { checkMemoryName, memoryPageSize, newMemoryEntry, queryTerms } from "@nonoka/core/store";
import { Connection } from "../database/connection.js";
import type { SqliteOptions } from "../database/options.js";
import { DELETING, SYNCED } from "../database/transactions.js";
import { prepareEntries } from "./entries.js";
import { reindexer } from "./reindex.js";
import { MEMORY_SCHEMA } from "./schema.js";

/**
 * Long-term memory with full-text search in a SQLite file, which may be the one that holds the sessions.
 *
 * @example
 * ```ts
 * import { Runner } from "@nonoka/runtime";
 * import { sqliteMemory, sqliteStore } from "@nonoka/store-sqlite";
 *
 * const path = "data/sessions.db";
 * const runner = new Runner({ checkpoint: sqliteStore({ path }), memory: sqliteMemory({ path }) });
 * ```
 */
export function sqliteMemory(options: SqliteOptions): MemoryBackend {
  const db = new Connection(options, MEMORY_SCHEMA, prepareEntries);
  const reindex = reindexer(db);
  return {
    async add(scope, memory) {
      checkMemoryName("scope", scope);
      const entry = newMemoryEntry(memory);
      const hasReplaced = await db.remove(SYNCED, (entries) => entries.put(scope, entry));
      // The entry is saved, so the add has not failed if the old text has to be erased later.
      if (hasReplaced) await db.erased().catch(() => {});
      return entry;
    },

    async search(scope, query, { limit = 10 } = {}) {
      checkMemoryName("scope", scope);
      const terms = queryTerms(query);
      const size = memoryPageSize(limit);
      for (;;) {
        const found = await db.read((entries) =>
          entries.unindexed.has(scope) ? undefined : entries.search(scope, terms, size),
        );
        if (found) return found;
        await reindex(scope);
      }
    },

    async list(scope, { limit = 100, cursor } = {}) {
      checkMemoryName("scope", scope);
      return db.read((entries) => entries.list(scope, memoryPageSize(limit), cursor));
    },

    async delete(scope, id) {
      checkMemoryName("scope", scope);
      checkMemoryName("id", id);
      const isDeleted = await db.remove(DELETING, (entries) => entries.remove(scope, id));
      await db.erased();
      return isDeleted;
    },

    close: () => db.close(),
  };
}
