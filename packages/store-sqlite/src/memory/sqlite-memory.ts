import type { MemoryBackend } from "@nonoka/core";
import { Connection, type SqliteOptions } from "../database/connection.js";
import { prepareEntries } from "./entries.js";
import { checkName, newEntry, pageSize, queryTerms } from "./limits.js";
import { MEMORY_SCHEMA } from "./schema.js";

/** Long-term memory with full-text search in a SQLite file, which may be the one that holds the sessions. */
export function sqliteMemory(options: SqliteOptions): MemoryBackend {
  const db = new Connection(options, MEMORY_SCHEMA, prepareEntries);
  return {
    async add(scope, memory) {
      checkName("scope", scope);
      const entry = newEntry(memory);
      await db.write(true, (entries) => entries.put(scope, entry));
      return entry;
    },

    async search(scope, query, { limit = 10 } = {}) {
      checkName("scope", scope);
      const terms = queryTerms(query);
      return db.read((entries) => entries.search(scope, terms, pageSize(limit)));
    },

    async list(scope, { limit = 100, cursor } = {}) {
      checkName("scope", scope);
      return db.read((entries) => entries.list(scope, pageSize(limit), cursor));
    },

    async delete(scope, id) {
      checkName("scope", scope);
      checkName("id", id);
      return db.write(true, (entries) => entries.remove(scope, id));
    },

    close: () => db.close(),
  };
}
