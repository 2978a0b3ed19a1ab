import { mkdirSync } from "node:fs";
import { type CheckpointStore, parseSummary, type RowPage, type SessionRow, withinLimit } from "@nonoka/core/store";
import { open } from "lmdb";
import { DueIndex } from "./due-index.js";
import { type Head, indexedOf, isHeld, liveLease } from "./head.js";
import { Inboxes } from "./inboxes.js";
import { type KeyPage, keyOf } from "./keys.js";
import { SessionIndex } from "./session-index.js";

/** Sessions in an LMDB folder, which the processes of one machine can share. */
export function lmdbStore({ path }: { path: string }): CheckpointStore {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  // Every commit reaches the disk before it resolves, whether or not the write asks for `sync`.
  const db = open({ path, noSubdir: false, overlappingSync: false, encoding: "json" });
  const heads = db.openDB<Head, string>({ name: "heads" });
  const summaries = db.openDB<string, string>({ name: "summaries", encoding: "string" });
  const journal = db.openDB<string, [string, number]>({ name: "journal" });
  const snapshots = db.openDB<string, string>({ name: "snapshots" });
  const blobs = db.openDB<Uint8Array, [sessionKey: string, blobKey: string]>({ name: "blobs", encoding: "binary" });
  const tombstones = db.openDB<{ text: string; expiresAt: number }, string>({ name: "tombstones" });
  const inboxes = new Inboxes(db);
  const index = new SessionIndex(db);
  const dueIndex = new DueIndex(db);

  /** LMDB has one writer at a time across processes, so a check and the write that it guards are atomic. */
  function change<T>(id: string, edit: (head: Head | undefined, key: string) => T): Promise<T> {
    const key = keyOf(id);
    return db.childTransaction(() => {
      const result = edit(heads.get(key), key);
      // In the same transaction, so that no order of a post and a release can lose a wake-up.
      dueIndex.update(key, heads.get(key), inboxes.read(key, { count: 1, bytes: 0 })[0]?.at);
      return result;
    });
  }

  /** LMDB would otherwise go on reading a view from before another process's commit. */
  async function view<T>(read: () => T): Promise<T> {
    db.resetReadTxn();
    return read();
  }

  function rowAt(key: string): SessionRow | undefined {
    const head = heads.get(key);
    if (!head?.indexed) return undefined;
    const summary = parseSummary(summaries.get(key) ?? "", head.indexed);
    return { ...summary, id: head.id, length: head.length, lease: liveLease(head) };
  }

  function rowsAt({ keys, cursor }: KeyPage): RowPage {
    return { rows: keys.flatMap((key) => rowAt(key) ?? []), cursor };
  }

  /** Stops at a missing record, so that a later one never passes for it. */
  function* recordsFrom(key: string, from: number): Generator<string> {
    for (let seq = from; ; seq++) {
      const record = journal.get([key, seq]);
      if (record === undefined) return;
      yield record;
    }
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
        if ((tombstones.get(key)?.expiresAt ?? Infinity) <= Date.now()) tombstones.removeSync(key);
        return { status: "acquired", length, unread: inboxes.unread(key), tombstone: tombstones.get(key)?.text };
      }),

    append: (id, { token, ttlMs, seq, records, summary, snapshot, blobs: added = [], consumed, release }) =>
      change(id, (head, key) => {
        if (head?.lease.token !== token) return { status: "fenced" };
        const length = seq + records.length;
        if (isHeld(head, token) && seq === head.length) {
          for (const [offset, record] of records.entries()) journal.putSync([key, seq + offset], record);
          if (snapshot !== undefined) snapshots.putSync(key, snapshot);
          for (const blob of added) blobs.putSync([key, blob.key], blob.data);
          if (summary) summaries.putSync(key, JSON.stringify(summary));
          const indexed = summary ? indexedOf(summary) : head.indexed;
          index.move(key, head.indexed, indexed);
          inboxes.consume(key, consumed);
          const lease = { ...head.lease, expiresAt: release ? undefined : Date.now() + ttlMs };
          heads.putSync(key, { ...head, length, lease, lastSeq: seq, indexed });
        } else if (seq !== head.lastSeq || length !== head.length) {
          // Neither the next append nor a repeat of the last.
          return { status: "fenced" };
        }
        return { status: "ok", unread: inboxes.unread(key) };
      }),

    renew: (id, token, ttlMs) =>
      change(id, (head, key) => {
        if (!head || !isHeld(head, token)) return { status: "fenced" };
        heads.putSync(key, { ...head, lease: { ...head.lease, expiresAt: Date.now() + ttlMs } });
        return { status: "ok", unread: inboxes.unread(key) };
      }),

    release: (id, token) =>
      change(id, (head, key) => {
        if (!head || !isHeld(head, token)) return;
        if (head.length === 0) heads.removeSync(key);
        else heads.putSync(key, { ...head, lease: { ...head.lease, expiresAt: undefined } });
      }),

    delete: (id, token, tombstone) =>
      change(id, (head, key) => {
        if (!head || !isHeld(head, token)) return false;
        for (let seq = 0; seq < head.length; seq++) journal.removeSync([key, seq]);
        summaries.removeSync(key);
        snapshots.removeSync(key);
        // "~" sorts after every character of a blob's key.
        for (const blob of [...blobs.getKeys({ start: [key], end: [key, "~"] })]) blobs.removeSync(blob);
        inboxes.clear(key);
        if (tombstone) tombstones.putSync(key, { text: tombstone.text, expiresAt: Date.now() + tombstone.keepMs });
        index.move(key, head.indexed, undefined);
        return heads.removeSync(key);
      }),

    read: (id, from, limit) =>
      view(() => {
        const key = keyOf(id);
        const records = withinLimit(recordsFrom(key, from), limit, Buffer.byteLength);
        return { records, length: heads.get(key)?.length ?? 0 };
      }),

    readSnapshot: (id) => view(() => snapshots.get(keyOf(id))),
    readBlob: (id, blobKey) => view(() => blobs.get([keyOf(id), blobKey])),
    post: (id, entry) => change(id, (head, key) => inboxes.post(key, entry, Boolean(head?.length))),
    readInbox: (id, limit) => view(() => inboxes.read(keyOf(id), limit)),
    describe: (id) => view(() => rowAt(keyOf(id))),
    list: (query) => view(() => rowsAt(index.page(query))),
    due: (query) => view(() => rowsAt(dueIndex.page(query))),
    close: () => db.close(),
  };
}
