import { mkdirSync } from "node:fs";
import type { CheckpointStore } from "@nonoka/core";
import type { Lease, SessionRow, SessionSummary } from "@nonoka/core/store";
import { open } from "lmdb";
import { keyOf, SessionIndex } from "./session-index.js";

/** All of a session but its records and its snapshot, which are large. */
interface Head {
  id: string;
  length: number;
  /** The last lease. It has no `expiresAt` once it is released. */
  lease: Lease & { expiresAt?: number | undefined };
  /** Where the last append under this lease began, so that a repeat of it is known. */
  lastSeq?: number | undefined;
  summary?: SessionSummary | undefined;
  cancelledRun?: number | undefined;
}

/** Sessions in an LMDB folder, which the processes of one machine can share. */
export function lmdbStore({ path }: { path: string }): CheckpointStore {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  // Every commit reaches the disk before it resolves, whether or not the write asks for `sync`.
  const db = open({ path, noSubdir: false, overlappingSync: false, encoding: "json" });
  const heads = db.openDB<Head, string>({ name: "heads" });
  const journal = db.openDB<string, [string, number]>({ name: "journal" });
  const snapshots = db.openDB<string, string>({ name: "snapshots" });
  const index = new SessionIndex(db);

  /** LMDB has one writer at a time across processes, so a check and the write that it guards are atomic. */
  function change<T>(id: string, edit: (head: Head | undefined, key: string) => T): Promise<T> {
    const key = keyOf(id);
    return db.childTransaction(() => edit(heads.get(key), key));
  }

  /** LMDB would otherwise go on reading a view from before another process's commit. */
  async function view<T>(read: () => T): Promise<T> {
    db.resetReadTxn();
    return read();
  }

  function rowAt(key: string): SessionRow | undefined {
    const head = heads.get(key);
    return head?.summary && { ...head.summary, id: head.id, length: head.length, lease: liveLease(head) };
  }

  return {
    local: true,

    acquire: (id, { token, holder, ttlMs, replace }) =>
      change(id, (head, key) => {
        const live = head && liveLease(head);
        if (live && live.token !== token && live.token !== replace) return { status: "busy", lease: live };
        const length = head?.length ?? 0;
        const lease = { token, holder, expiresAt: Date.now() + ttlMs };
        heads.putSync(key, { ...head, id, length, lease, lastSeq: undefined });
        return { status: "acquired", length, cancelledRun: head?.cancelledRun };
      }),

    append: (id, { token, ttlMs, seq, records, summary, snapshot, release }) =>
      change(id, (head, key) => {
        if (head?.lease.token !== token) return { status: "fenced" };
        const length = seq + records.length;
        const isRepeat = seq === head.lastSeq && length === head.length;
        if (!isRepeat) {
          if (!isHeld(head, token) || seq !== head.length) return { status: "fenced" };
          for (const [offset, record] of records.entries()) journal.putSync([key, seq + offset], record);
          if (snapshot !== undefined) snapshots.putSync(key, snapshot);
          if (summary) index.move(key, head.summary, summary);
          const lease = { ...head.lease, expiresAt: release ? undefined : Date.now() + ttlMs };
          heads.putSync(key, { ...head, length, lease, lastSeq: seq, summary: summary ?? head.summary });
        }
        return { status: "ok", cancelledRun: head.cancelledRun };
      }),

    renew: (id, token, ttlMs) =>
      change(id, (head, key) => {
        if (!head || !isHeld(head, token)) return { status: "fenced" };
        heads.putSync(key, { ...head, lease: { ...head.lease, expiresAt: Date.now() + ttlMs } });
        return { status: "ok", cancelledRun: head.cancelledRun };
      }),

    release: (id, token) =>
      change(id, (head, key) => {
        if (!head || !isHeld(head, token)) return;
        if (head.length === 0) heads.removeSync(key);
        else heads.putSync(key, { ...head, lease: { ...head.lease, expiresAt: undefined } });
      }),

    requestCancel: (id, run) =>
      change(id, (head, key) => {
        if (head) heads.putSync(key, { ...head, cancelledRun: Math.max(run, head.cancelledRun ?? run) });
      }),

    delete: (id, token) =>
      change(id, (head, key) => {
        if (!head || !isHeld(head, token)) return false;
        for (let seq = 0; seq < head.length; seq++) journal.removeSync([key, seq]);
        snapshots.removeSync(key);
        index.move(key, head.summary, undefined);
        return heads.removeSync(key);
      }),

    read: (id, from, limit) =>
      view(() => {
        const key = keyOf(id);
        return Array.from(journal.getRange({ start: [key, from], end: [key, from + limit] }), ({ value }) => value);
      }),

    readSnapshot: (id) => view(() => snapshots.get(keyOf(id))),
    describe: (id) => view(() => rowAt(keyOf(id))),

    list: (query) =>
      view(() => {
        const { keys, cursor } = index.page(query);
        return { rows: keys.flatMap((key) => rowAt(key) ?? []), cursor };
      }),

    close: () => db.close(),
  };
}

/** An expired lease that nobody has taken still holds. */
function isHeld({ lease }: Head, token: string): boolean {
  return lease.token === token && lease.expiresAt !== undefined;
}

function liveLease({ lease: { token, holder, expiresAt = 0 } }: Head): Lease | undefined {
  return expiresAt > Date.now() ? { token, holder } : undefined;
}
