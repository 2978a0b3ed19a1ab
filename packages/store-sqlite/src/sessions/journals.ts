import type { Acquisition, JournalWrite, LeaseClaim, WriteReceipt } from "@nonoka/core/store";
import type { Database } from "better-sqlite3";
import { IN_JOURNAL, LENGTH } from "./schema.js";

/** A row as an array, which the driver builds in half the time of an object. `expiresAt` is null once released. */
type State = [
  key: number,
  length: number,
  token: string,
  expiresAt: number | null,
  cancelledRun: number | null,
  status: string | null,
];

/** The statements behind the store's methods of the same names. Those that write must run in a transaction. */
export interface Journals {
  acquire(id: string, claim: LeaseClaim): Acquisition;
  append(id: string, write: JournalWrite): WriteReceipt;
  renew(id: string, token: string, ttlMs: number): WriteReceipt;
  release(id: string, token: string): void;
  requestCancel(id: string, run: number): void;
  read(id: string, from: number, limit: number): string[];
  readSnapshot(id: string): string | undefined;
  delete(id: string, token: string): boolean;
}

/** An append leaves the session's row alone until this share of the lease's time has gone. */
const LEASE_SLACK = 0.1;

export function prepareJournals(db: Database): Journals {
  const selectState = db
    .prepare<[string], State>(
      `SELECT key, ${LENGTH}, lease_token, lease_expires_at, cancelled_run, status FROM sessions WHERE id = ?`,
    )
    .raw();
  const selectHolder = db.prepare<[number], string>("SELECT lease_holder FROM sessions WHERE key = ?").pluck();
  const selectRecords = db
    .prepare<[string, number, number], string>(
      `SELECT record FROM sessions CROSS JOIN step_updates WHERE id = ?
       AND position >= (key << 32) + CAST(? AS INTEGER) AND position < (key << 32) + CAST(? AS INTEGER)
       ORDER BY position`,
    )
    .pluck();
  const selectSnapshot = db
    .prepare<[string], string>("SELECT snapshot FROM sessions JOIN checkpoints ON session_key = key WHERE id = ?")
    .pluck();
  const insertSession = db.prepare(
    "INSERT INTO sessions (id, lease_token, lease_holder, lease_expires_at) VALUES (?, ?, ?, ?)",
  );
  const insertRecord = db.prepare("INSERT INTO step_updates (position, record) VALUES ((? << 32) | ?, ?)");
  const setLease = db.prepare(
    "UPDATE sessions SET lease_token = ?, lease_holder = ?, lease_expires_at = ? WHERE key = ?",
  );
  const setExpiry = db.prepare("UPDATE sessions SET lease_expires_at = ? WHERE key = ?");
  const setSummary = db.prepare("UPDATE sessions SET summary = ?, lease_expires_at = ? WHERE key = ?");
  const setIndexed = db.prepare("UPDATE sessions SET agent = ?, owner = ?, status = ?, created_at = ? WHERE key = ?");
  const setSnapshot = db.prepare("REPLACE INTO checkpoints VALUES (?, ?)");
  const setCancelled = db.prepare(
    "UPDATE sessions SET cancelled_run = max(coalesce(cancelled_run, 0), ?) WHERE id = ?",
  );
  const deletions = [
    `DELETE FROM step_updates WHERE ${IN_JOURNAL.replaceAll("key", "@key")}`,
    "DELETE FROM checkpoints WHERE session_key = @key",
    "DELETE FROM sessions WHERE key = @key",
  ].map((sql) => db.prepare(sql));

  function heldBy(id: string, token: string): State | undefined {
    const state = selectState.get(id);
    return state?.[2] === token && state[3] !== null ? state : undefined;
  }

  function read(id: string, from: number, limit: number): string[] {
    // Clamped, since positions outside this range are other sessions'.
    const clamp = (seq: number): number => Math.min(Math.max(seq, 0), 2 ** 32);
    return selectRecords.all(id, clamp(from), clamp(from + limit));
  }

  function repeatsLast(id: string, length: number, { seq, records }: JournalWrite): boolean {
    return seq + records.length === length && read(id, seq, records.length).every((text, i) => text === records[i]);
  }

  function remove(key: number): void {
    for (const deletion of deletions) deletion.run({ key });
  }

  return {
    read,
    readSnapshot: (id) => selectSnapshot.get(id),

    acquire(id, claim) {
      const now = Date.now();
      const state = selectState.get(id);
      if (!state) {
        insertSession.run(id, claim.token, claim.holder, now + claim.ttlMs);
        return { status: "acquired", length: 0 };
      }
      const [key, length, token, expiresAt, cancelledRun] = state;
      if (expiresAt !== null && expiresAt > now && token !== claim.token && token !== claim.replace) {
        return { status: "busy", lease: { token, holder: selectHolder.get(key) as string } };
      }
      setLease.run(claim.token, claim.holder, now + claim.ttlMs, key);
      return { status: "acquired", length, cancelledRun: cancelledRun ?? undefined };
    },

    append(id, write) {
      const state = selectState.get(id);
      if (!state) return { status: "fenced" };
      const [key, length, token, expiresAt, cancelledRun, status] = state;
      if (token !== write.token) return { status: "fenced" };
      const ok: WriteReceipt = { status: "ok", cancelledRun: cancelledRun ?? undefined };
      if (expiresAt === null || write.seq !== length) return repeatsLast(id, length, write) ? ok : { status: "fenced" };

      const { records, summary, snapshot, ttlMs } = write;
      let seq = length;
      for (const record of records) insertRecord.run(key, seq++, record);
      if (snapshot !== undefined) setSnapshot.run(key, snapshot);
      if (summary && summary.status !== status) {
        setIndexed.run(summary.agent, summary.owner ?? null, summary.status, summary.createdAt, key);
      }
      const until = write.release ? null : Date.now() + ttlMs;
      if (summary) setSummary.run(JSON.stringify(summary), until, key);
      else if (until === null || Math.abs(until - expiresAt) > ttlMs * LEASE_SLACK) setExpiry.run(until, key);
      return ok;
    },

    renew(id, token, ttlMs) {
      const state = heldBy(id, token);
      if (!state) return { status: "fenced" };
      const [key, , , , cancelledRun] = state;
      setExpiry.run(Date.now() + ttlMs, key);
      return { status: "ok", cancelledRun: cancelledRun ?? undefined };
    },

    release(id, token) {
      const state = heldBy(id, token);
      if (!state) return;
      const [key, length] = state;
      if (length === 0) remove(key);
      else setExpiry.run(null, key);
    },

    requestCancel(id, run) {
      setCancelled.run(run, id);
    },

    delete(id, token) {
      const state = heldBy(id, token);
      if (state) remove(state[0]);
      return state !== undefined;
    },
  };
}
