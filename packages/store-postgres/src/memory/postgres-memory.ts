import type { MemoryBackend } from "@nonoka/core";
import { checkMemoryName, memoryPageSize, newMemoryEntry, queryTerms, searchTerms } from "@nonoka/core/store";
import { Database } from "../database/database.js";
import { checkOptions, type PostgresOptions } from "../database/options.js";
import { VERSION } from "../database/schema.js";
import { encodeText } from "../database/text.js";
import { digestOf, termNumbers } from "./digests.js";
import { listEntries, searchEntries } from "./reads.js";

/** SQLite counts no further, and the two rank alike. */
const MAX_TERM_COUNT = 4095;

/**
 * Long-term memory with search in Postgres, which may share its pool and its schema with the sessions.
 *
 * @example
 * ```ts
 * import { Runner } from "@nonoka/runtime";
 * import { postgresMemory, postgresStore } from "@nonoka/store-postgres";
 *
 * const url = "postgres://app@127.0.0.1/shop";
 * const runner = new Runner({ checkpoint: postgresStore({ url }), memory: postgresMemory({ url }) });
 * ```
 */
export function postgresMemory(options: PostgresOptions): MemoryBackend {
  checkOptions(options);
  const db = new Database(options);
  const isUnchanged = `${db.schema}.assert_unchanged(${VERSION}, ${db.assumeDurable})`;
  const put = `
    INSERT INTO ${db.schema}.memories (scope_digest, id_digest, created_at, term_count, scope, id, text, metadata, terms)
    SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9 WHERE ${isUnchanged}
    ON CONFLICT (scope_digest, id_digest) DO UPDATE SET
      key = DEFAULT, created_at = excluded.created_at, term_count = excluded.term_count,
      text = excluded.text, metadata = excluded.metadata, terms = excluded.terms`;
  const remove = `DELETE FROM ${db.schema}.memories WHERE scope_digest = $1 AND id_digest = $2 AND ${isUnchanged} RETURNING 1`;

  return {
    async add(scope, memory) {
      checkMemoryName("scope", scope);
      const entry = newMemoryEntry(memory);
      const { id, text, metadata, createdAt } = entry;
      const terms = termNumbers(scope, searchTerms(text));
      const texts = [scope, id, text, JSON.stringify(metadata)].map((each) => encodeText(each));
      const termCount = Math.min(terms.length, MAX_TERM_COUNT);
      await db.query(put, [digestOf(scope), digestOf(id), createdAt, termCount, ...texts, terms]);
      return entry;
    },

    async search(scope, query, { limit = 10 } = {}) {
      checkMemoryName("scope", scope);
      return searchEntries(db, scope, queryTerms(query), memoryPageSize(limit));
    },

    async list(scope, { limit = 100, cursor } = {}) {
      checkMemoryName("scope", scope);
      return listEntries(db, scope, memoryPageSize(limit), cursor);
    },

    async delete(scope, id) {
      checkMemoryName("scope", scope);
      checkMemoryName("id", id);
      return (await db.query(remove, [digestOf(scope), digestOf(id)])).length > 0;
    },

    close: () => db.close(),
  };
}
