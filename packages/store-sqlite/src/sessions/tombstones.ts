import { hash } from "node:crypto";
import type { Tombstone } from "@nonoka/core/store";
import type { Database } from "better-sqlite3";

export interface Tombstones {
  textOf(id: string, now: number): string | undefined;
  leave(id: string, tombstone: Tombstone): void;
  /** Removes at most `count` expired tombstones, and says how many. */
  sweep(now: number, count: number): number;
}

export function prepareTombstones(db: Database): Tombstones {
  const select = db
    .prepare<[string, number], string>("SELECT text FROM session_tombstones WHERE id = ? AND expires_at > ?")
    .pluck();
  const replace = db.prepare("REPLACE INTO session_tombstones VALUES (?, ?, ?)");
  const deleteExpired = db.prepare(
    `DELETE FROM session_tombstones
     WHERE rowid IN (SELECT rowid FROM session_tombstones WHERE expires_at <= ? LIMIT CAST(? AS INTEGER))`,
  );
  return {
    textOf: (id, now) => select.get(keyOf(id), now),
    leave: (id, { text, keepMs }) => void replace.run(keyOf(id), Date.now() + keepMs, text),
    sweep: (now, count) => deleteExpired.run(now, count).changes,
  };
}

/** An id may be personal too, such as an email address, and must not outlast its session. */
function keyOf(id: string): string {
  return hash("sha256", id, "base64url");
}
