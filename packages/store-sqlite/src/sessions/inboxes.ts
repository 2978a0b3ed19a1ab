import { type InboxEntry, type InboxPost, type PostOutcome, type ReadLimit, withinLimit } from "@nonoka/core/store";
import type { Database } from "better-sqlite3";
import type { SessionRows, SessionState } from "./session-rows.js";

export interface Inboxes {
  post(id: string, entry: InboxPost): PostOutcome;
  read(id: string, limit: ReadLimit): InboxEntry[];
  /** How many entries are unread. Clears an inbox whose time is up, so it is a write. */
  unread(state: SessionState): number;
  /** Gives how many entries are left. */
  consume(key: number, position: number): number;
  clear(key: number): void;
  /** Clears at most `count` inboxes whose session never came, and says how many. */
  sweep(now: number, count: number): number;
}

export function prepareInboxes(db: Database, rows: SessionRows): Inboxes {
  const selectUnread = db.prepare<[string, number], InboxEntry>(
    `SELECT position, entry.id, text, at FROM sessions CROSS JOIN session_inbox AS entry
     WHERE sessions.id = ? AND session_key = key AND position > posted - unread
     AND (inbox_expires_at IS NULL OR inbox_expires_at > ?) ORDER BY position`,
  );
  const selectSeen = db.prepare("SELECT 1 FROM session_inbox WHERE session_key = ? AND id = ?").pluck();
  const selectExpired = db
    .prepare<[number, number], number>("SELECT key FROM sessions WHERE inbox_expires_at <= ? LIMIT CAST(? AS INTEGER)")
    .pluck();
  const countPost = db.prepare(
    "UPDATE sessions SET posted = posted + 1, unread = unread + 1, inbox_expires_at = ? WHERE key = ?",
  );
  const insertEntry = db.prepare("INSERT INTO session_inbox SELECT key, posted, ?, ?, ? FROM sessions WHERE key = ?");
  const eraseTexts = db.prepare(
    `UPDATE session_inbox SET text = NULL WHERE session_key = @key AND position <= @position
     AND position > (SELECT posted - unread FROM sessions WHERE key = @key)`,
  );
  const countConsumed = db
    .prepare<[number, number], number>(
      "UPDATE sessions SET unread = min(unread, max(posted - ?, 0)) WHERE key = ? RETURNING unread",
    )
    .pluck();
  const deleteEntries = db.prepare("DELETE FROM session_inbox WHERE session_key = ?");
  const countNone = db.prepare("UPDATE sessions SET unread = 0 WHERE key = ?");
  const liftExpiry = db.prepare("UPDATE sessions SET inbox_expires_at = NULL WHERE key = ?");
  const deleteUnheld = db.prepare("DELETE FROM sessions WHERE key = ? AND length = 0 AND lease_expires_at IS NULL");

  function clear(key: number): void {
    deleteEntries.run(key);
    countNone.run(key);
  }

  function unread(state: SessionState): number {
    if (state.inboxExpiresAt === null || state.inboxExpiresAt > Date.now()) return state.unread;
    clear(state.key);
    return 0;
  }

  return {
    unread,
    clear,

    post(sessionId, { id, text, maxUnread = Number.POSITIVE_INFINITY, keepMs }) {
      const state = rows.find(sessionId);
      const now = Date.now();
      let expiresAt: number | null = null;
      if (!state?.length) {
        if (keepMs === undefined) return "no_session";
        expiresAt = Math.max(state?.inboxExpiresAt ?? 0, now + keepMs);
      }
      const waiting = state ? unread(state) : 0;
      if (state && selectSeen.get(state.key, id)) return "duplicate";
      if (waiting >= maxUnread) return "full";
      const key = state?.key ?? rows.create(sessionId, "", "", null);
      countPost.run(expiresAt, key);
      insertEntry.run(id, now, text, key);
      if (waiting === 0) rows.refreshDue(key);
      return "added";
    },

    read: (id, limit) =>
      withinLimit(selectUnread.iterate(id, Date.now()), limit, ({ text }) => Buffer.byteLength(text)),

    consume(key, position) {
      eraseTexts.run({ key, position });
      return countConsumed.get(position, key) ?? 0;
    },

    sweep(now, count) {
      const keys = selectExpired.all(now, count);
      for (const key of keys) {
        clear(key);
        if (deleteUnheld.run(key).changes === 0) liftExpiry.run(key);
      }
      return keys.length;
    },
  };
}
