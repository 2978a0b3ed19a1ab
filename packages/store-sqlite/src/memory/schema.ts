import type { Schema } from "../database/schema.js";

export const MEMORY_SCHEMA: Schema = {
  part: "memory",
  tables: ["memory_entries", "memory_terms", "memory_unindexed"],
  migrations: [
    `
CREATE TABLE memory_entries (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  scope TEXT NOT NULL,
  id TEXT NOT NULL,
  text TEXT NOT NULL,
  metadata TEXT,
  created_at INTEGER NOT NULL,
  UNIQUE (scope, id)
);
CREATE INDEX memory_entries_by_age ON memory_entries (scope, created_at);

CREATE VIRTUAL TABLE memory_terms USING fts5 (
  terms, tokenize = 'ascii', detail = none, content = '', contentless_delete = 1
);`,
    // Format 2 has other search terms. Computing them all here would hold the write lock for too long, so the entries
    // are only queued, and a scope's first search indexes them.
    `
DROP TABLE memory_terms;
-- It keeps each entry's terms, since FTS5 needs them to erase an entry. With contentless_delete it only hides them.
CREATE VIRTUAL TABLE memory_terms USING fts5 (terms, tokenize = 'ascii', detail = none, columnsize = 0);
INSERT INTO memory_terms (memory_terms, rank) VALUES ('secure-delete', 1);
CREATE TABLE memory_unindexed (scope TEXT NOT NULL, key INTEGER NOT NULL, PRIMARY KEY (scope, key)) WITHOUT ROWID;
INSERT INTO memory_unindexed SELECT scope, key FROM memory_entries;`,
  ],
};
