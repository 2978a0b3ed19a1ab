import type { RunContext } from "@nonoka/core";
import type { KeyOwner } from "@nonoka/core/internal";
import type { Database } from "better-sqlite3";

// It is in the user's own database, where nothing else of Nonoka's need be, so it has no row in nonoka_schema.
const TABLE = `
  CREATE TABLE IF NOT EXISTS main.nonoka_tool_keys (
    key TEXT PRIMARY KEY,
    tool TEXT NOT NULL,
    owner TEXT,
    tenant TEXT,
    created_at INTEGER NOT NULL,
    result TEXT -- null only inside the transaction that adds the row
  );
  CREATE INDEX IF NOT EXISTS main.nonoka_tool_keys_by_age ON nonoka_tool_keys (created_at);
  CREATE INDEX IF NOT EXISTS main.nonoka_tool_keys_by_owner ON nonoka_tool_keys (owner) WHERE owner IS NOT NULL;`;

/** False if the key is taken. */
export function claimKey(db: Database, tool: string, { idempotencyKey, owner, tenant }: RunContext): boolean {
  db.exec(TABLE);
  const insert =
    "INSERT INTO nonoka_tool_keys (key, tool, owner, tenant, created_at) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
  return db.prepare(insert).run(idempotencyKey, tool, owner, tenant, Date.now()).changes > 0;
}

/** Undefined if the key is not taken, and null if it has no result. */
export function resultOf(db: Database, key: string): string | null | undefined {
  // A rollback of the first call takes the table with it.
  if (!db.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'nonoka_tool_keys'").get()) return undefined;
  return db.prepare<[string], string | null>("SELECT result FROM nonoka_tool_keys WHERE key = ?").pluck().get(key);
}

export function storeResult(db: Database, key: string, result: string): boolean {
  return db.prepare("UPDATE nonoka_tool_keys SET result = ? WHERE key = ?").run(result, key).changes > 0;
}

export function removeKeysOf(db: Database, { owner, tenant }: KeyOwner): number {
  db.exec(TABLE);
  return db.prepare("DELETE FROM nonoka_tool_keys WHERE owner = ? AND tenant IS ?").run(owner, tenant).changes;
}

export function removeKeys(db: Database, before: number, limit: number): number {
  db.exec(TABLE);
  const old = "SELECT key FROM nonoka_tool_keys WHERE created_at < ? LIMIT ?";
  return db.prepare(`DELETE FROM nonoka_tool_keys WHERE key IN (${old})`).run(before, limit).changes;
}
