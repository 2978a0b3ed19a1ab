import type { Schema } from "../database/schema.js";

export const MEMORY_SCHEMA: Schema = {
  part: "memory",
  tables: ["memory_entries", "memory_terms"],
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
  ],
};
