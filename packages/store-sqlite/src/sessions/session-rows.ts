import type { Database } from "better-sqlite3";
import { LENGTH } from "./schema.js";

/** What writes need to know of a row of `sessions`. */
export interface SessionState {
  key: number;
  length: number;
  token: string;
  /** Null once the lease is released. */
  expiresAt: number | null;
  /** Null until the first record. */
  status: string | null;
  wakeAt: number | null;
  unread: number;
  inboxExpiresAt: number | null;
}

export interface SessionRows {
  find(id: string): SessionState | undefined;
  /** An expired lease that nobody has taken still holds. */
  heldBy(id: string, token: string): SessionState | undefined;
  /** Gives the new row's key. */
  create(id: string, token: string, holder: string, expiresAt: number | null): number;
  /** Removes the row alone. */
  remove(key: number): void;
  /** Call it after a change of `wake_at` or of the oldest unread entry. */
  refreshDue(key: number): void;
}

/** The driver builds an array in half the time of an object. */
type StateColumns = [number, number, string, number | null, string | null, number | null, number, number | null];

/** Above every key in use anywhere, so that a new session never inherits what a lost row has left behind. */
const NEXT_KEY = `1 + max(
  coalesce((SELECT max(key) FROM sessions), 0),
  coalesce((SELECT max(position) FROM step_updates) >> 32, 0),
  coalesce((SELECT max(session_key) FROM checkpoints), 0),
  coalesce((SELECT max(session_key) FROM session_blobs), 0),
  coalesce((SELECT max(session_key) FROM session_remains), 0),
  coalesce((SELECT max(session_key) FROM session_inbox), 0))`;

export function prepareSessionRows(db: Database): SessionRows {
  const select = db
    .prepare<[string], StateColumns>(
      `SELECT key, ${LENGTH}, lease_token, lease_expires_at, status, wake_at, unread, inbox_expires_at
       FROM sessions WHERE id = ?`,
    )
    .raw();
  const insert = db.prepare(
    `INSERT INTO sessions (key, id, lease_token, lease_holder, lease_expires_at) VALUES (${NEXT_KEY}, ?, ?, ?, ?)`,
  );
  const setDue = db.prepare(
    `UPDATE sessions SET due_at = coalesce(
       (SELECT min(at, coalesce(wake_at, at)) FROM session_inbox WHERE session_key = key AND position = posted - unread + 1),
       wake_at)
     WHERE key = ? AND status IS NOT NULL`,
  );
  const deleteRow = db.prepare("DELETE FROM sessions WHERE key = ?");

  function find(id: string): SessionState | undefined {
    const columns = select.get(id);
    if (!columns) return undefined;
    const [key, length, token, expiresAt, status, wakeAt, unread, inboxExpiresAt] = columns;
    return { key, length, token, expiresAt, status, wakeAt, unread, inboxExpiresAt };
  }

  return {
    find,
    heldBy(id, token) {
      const state = find(id);
      return state?.token === token && state.expiresAt !== null ? state : undefined;
    },
    create: (id, token, holder, expiresAt) => Number(insert.run(id, token, holder, expiresAt).lastInsertRowid),
    remove: (key) => void deleteRow.run(key),
    refreshDue: (key) => void setDue.run(key),
  };
}
