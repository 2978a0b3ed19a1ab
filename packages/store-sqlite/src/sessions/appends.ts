import type { JournalWrite, WriteReceipt } from "@nonoka/core/store";
import type { Database } from "better-sqlite3";
import type { Blobs } from "./blobs.js";
import type { Inboxes } from "./inboxes.js";
import type { Records } from "./records.js";
import type { SessionRows, SessionState } from "./session-rows.js";
import { needsExtending, type Tails } from "./tails.js";

/** Must run in a transaction. */
export type Append = (id: string, write: JournalWrite) => WriteReceipt;

export function prepareAppend(
  db: Database,
  rows: SessionRows,
  stored: Records,
  blobs: Blobs,
  inboxes: Inboxes,
  tails: Tails,
): Append {
  const selectEmptySeq = db
    .prepare<[number], number | null>("SELECT empty_append_seq FROM sessions WHERE key = ?")
    .pluck();
  const insertRecord = db.prepare("INSERT INTO step_updates (position, record) VALUES ((? << 32) | ?, ?)");
  const setSnapshot = db.prepare("REPLACE INTO checkpoints VALUES (?, ?)");
  const setEmptySeq = db.prepare("UPDATE sessions SET empty_append_seq = ? WHERE key = ?");
  const setLength = db.prepare("UPDATE sessions SET length = ? WHERE key = ?");
  // SQLite rewrites the index entries of every column that a statement names, changed or not.
  const update = (columns: string) =>
    db.prepare(`UPDATE sessions SET ${columns} length = ?, lease_expires_at = ? WHERE key = ?`);
  const setExpiry = update("");
  const setSummary = update("summary = ?, wake_at = ?,");
  const setStatus = update("status = ?, summary = ?, wake_at = ?,");
  const setFirstSummary = update(
    "agent = ?, owner = ?, tenant = ?, created_at = ?, inbox_expires_at = NULL, status = ?, summary = ?, wake_at = ?,",
  );

  function repeatsLast({ key, length }: SessionState, { seq, records }: JournalWrite): boolean {
    if (seq < 0 || seq + records.length !== length) return false;
    if (records.length === 0) return selectEmptySeq.get(key) === seq;
    const last = stored.between(key, seq, length);
    return records.every((text, i) => text === last[i]);
  }

  /** Writes the session's row if it has to, and gives the lease's expiry. */
  function updateRow({ key, status, expiresAt }: SessionState, write: JournalWrite): number | null {
    const { summary, ttlMs, release } = write;
    const length = write.seq + write.records.length;
    const until = release ? null : Date.now() + ttlMs;
    if (summary) {
      const rest = [JSON.stringify(summary), summary.wakeAt ?? null, length, until, key];
      const { agent, owner = null, tenant = null, createdAt } = summary;
      if (status === null) setFirstSummary.run(agent, owner, tenant, createdAt, summary.status, ...rest);
      else if (status !== summary.status) setStatus.run(summary.status, ...rest);
      else setSummary.run(...rest);
    } else if (write.sync || release || needsExtending(expiresAt ?? 0, ttlMs)) {
      setExpiry.run(length, until, key);
    } else {
      return expiresAt;
    }
    return until;
  }

  return (id, write) => {
    const { records, summary, snapshot, consumed } = write;
    const length = write.seq + records.length;
    const extended = tails.extend(id, write);
    if (extended !== undefined) {
      if (write.sync) setLength.run(length, extended);
      return { status: "ok", unread: 0 };
    }

    tails.forget(id);
    const state = rows.find(id);
    if (state?.token !== write.token) return { status: "fenced" };
    if (state.expiresAt === null || write.seq !== state.length) {
      return repeatsLast(state, write) ? { status: "ok", unread: state.unread } : { status: "fenced" };
    }

    const { key } = state;
    if (write.blobs) blobs.add(key, write.blobs);
    let { seq } = write;
    for (const record of records) insertRecord.run(key, seq++, record);
    if (records.length === 0) setEmptySeq.run(seq, key);
    if (snapshot !== undefined) setSnapshot.run(key, snapshot);
    const waiting = inboxes.unread(state);
    const unread = waiting > 0 && consumed !== undefined ? inboxes.consume(key, consumed) : waiting;
    const expiresAt = updateRow(state, write);
    const hasNewWake = summary && (summary.wakeAt ?? null) !== state.wakeAt;
    if (hasNewWake || unread !== waiting || (unread > 0 && state.status === null)) rows.refreshDue(key);
    if (expiresAt !== null) tails.remember(id, { key, length, expiresAt });
    return { status: "ok", unread };
  };
}
