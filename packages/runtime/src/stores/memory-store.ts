import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import type { CheckpointStore } from "@nonoka/core";
import {
  type InboxEntry,
  type Lease,
  type SessionRow,
  type SessionSummary,
  type StoredBlob,
  withinLimit,
} from "@nonoka/core/store";
import { pageOf } from "./page.js";

interface Stored {
  records: string[];
  summary?: SessionSummary | undefined;
  snapshot?: string | undefined;
  blobs?: Map<string, Uint8Array> | undefined;
  /** The last lease. `expiresAt` is undefined once it has been released. */
  lease: Lease & { expiresAt: number | undefined };
  /** Where the last append began, under this lease. */
  lastSeq?: number | undefined;
}

interface Inbox {
  entries: InboxEntry[];
  /** Those of consumed entries too. */
  ids: Set<string>;
  expiresAt: number;
}

/** With a scripted model a run never waits for I/O, and would starve timers and signals. */
const YIELD_EVERY_MS = 10;

/**
 * Keeps sessions in this process only, for tests and throwaway runs. Closing it keeps them, for the next Runner.
 *
 * @example
 * ```ts
 * new Runner({ providers: [scriptedModel(["Hello."])], checkpoint: memoryStore() });
 * ```
 */
export function memoryStore(): CheckpointStore {
  const sessions = new Map<string, Stored>();
  const inboxes = new Map<string, Inbox>();
  const tombstones = new Map<string, { text: string; expiresAt: number }>();
  let yieldedAt = Date.now();

  function heldBy(sessionId: string, token: string): Stored | undefined {
    const stored = sessions.get(sessionId);
    return stored?.lease.token === token && stored.lease.expiresAt !== undefined ? stored : undefined;
  }

  const unreadOf = (sessionId: string): InboxEntry[] => unexpired(inboxes, sessionId)?.entries ?? [];
  const allRows = (): SessionRow[] => [...sessions].flatMap(([id, stored]) => rowOf(id, stored) ?? []);

  return {
    local: true,

    async acquire(sessionId, { token, holder, ttlMs, replace }) {
      const stored = sessions.get(sessionId);
      const live = stored && liveLease(stored);
      if (live && live.token !== token && live.token !== replace) return { status: "busy", lease: live };
      const records = stored?.records ?? [];
      const lease = { token, holder, expiresAt: Date.now() + ttlMs };
      sessions.set(sessionId, { ...stored, records, lease, lastSeq: undefined });
      const tombstone = unexpired(tombstones, sessionId)?.text;
      return { status: "acquired", length: records.length, unread: unreadOf(sessionId).length, tombstone };
    },

    async append(sessionId, { token, ttlMs, seq, records, summary, snapshot, blobs, consumed = -1, release }) {
      const now = Date.now();
      if (now - yieldedAt > YIELD_EVERY_MS) {
        await yieldToEventLoop();
        yieldedAt = Date.now();
      }
      const stored = sessions.get(sessionId);
      if (stored?.lease.token !== token) return { status: "fenced" };
      const inbox = unexpired(inboxes, sessionId);
      if (stored.lease.expiresAt !== undefined && seq === stored.records.length) {
        for (const record of records) stored.records.push(record);
        if (blobs) addBlobs(stored, blobs);
        stored.lastSeq = seq;
        stored.summary = summary ?? stored.summary;
        stored.snapshot = snapshot ?? stored.snapshot;
        stored.lease.expiresAt = release ? undefined : now + ttlMs;
        if (inbox) inbox.entries = inbox.entries.filter(({ position }) => position > consumed);
        if (inbox) inbox.expiresAt = Infinity;
      } else if (seq !== stored.lastSeq || seq + records.length !== stored.records.length) {
        return { status: "fenced" };
      }
      return { status: "ok", unread: inbox?.entries.length ?? 0 };
    },

    async renew(sessionId, token, ttlMs) {
      const stored = heldBy(sessionId, token);
      if (!stored) return { status: "fenced" };
      stored.lease.expiresAt = Date.now() + ttlMs;
      return { status: "ok", unread: unreadOf(sessionId).length };
    },

    async release(sessionId, token) {
      const stored = heldBy(sessionId, token);
      if (stored) stored.lease.expiresAt = undefined;
      if (stored?.records.length === 0) sessions.delete(sessionId);
    },

    async read(sessionId, from, limit) {
      const all = sessions.get(sessionId)?.records ?? [];
      return {
        records: withinLimit(all.slice(from, from + limit.count), limit, Buffer.byteLength),
        length: all.length,
      };
    },

    readSnapshot: async (sessionId) => sessions.get(sessionId)?.snapshot,
    readBlob: async (sessionId, key) => sessions.get(sessionId)?.blobs?.get(key)?.slice(),

    async post(sessionId, { id, text, maxUnread = Infinity, keepMs }) {
      const keptFor = sessions.get(sessionId)?.records.length ? Infinity : keepMs;
      if (keptFor === undefined) return "no_session";
      const inbox = unexpired(inboxes, sessionId) ?? { entries: [], ids: new Set(), expiresAt: 0 };
      if (inbox.ids.has(id)) return "duplicate";
      if (inbox.entries.length >= maxUnread) return "full";
      const at = Date.now();
      inbox.entries.push({ position: inbox.ids.add(id).size, id, text, at });
      inbox.expiresAt = Math.max(inbox.expiresAt, at + keptFor);
      inboxes.set(sessionId, inbox);
      return "added";
    },

    readInbox: async (sessionId, limit) =>
      structuredClone(withinLimit(unreadOf(sessionId), limit, ({ text }) => Buffer.byteLength(text))),

    describe: async (sessionId) => structuredClone(rowOf(sessionId, sessions.get(sessionId))),

    async list({ limit, cursor, ...filters }) {
      const wanted = Object.entries(filters).filter(([, value]) => value !== undefined);
      const rows = allRows().filter((row) => wanted.every(([field, value]) => Reflect.get(row, field) === value));
      return pageOf(rows, ({ createdAt }) => -createdAt, limit, cursor);
    },

    async due({ limit, cursor, now = Date.now() }) {
      const dueAt = ({ id, wakeAt = Infinity }: SessionRow): number =>
        Math.min(wakeAt <= now ? wakeAt : Infinity, unreadOf(id)[0]?.at ?? Infinity);
      const rows = allRows().filter((row) => !row.lease && dueAt(row) < Infinity);
      return pageOf(rows, dueAt, limit, cursor);
    },

    async delete(sessionId, token, tombstone) {
      if (!heldBy(sessionId, token)) return false;
      if (tombstone) tombstones.set(sessionId, { text: tombstone.text, expiresAt: Date.now() + tombstone.keepMs });
      inboxes.delete(sessionId);
      return sessions.delete(sessionId);
    },

    close: async () => {},
  };
}

function addBlobs(stored: Stored, blobs: readonly StoredBlob[]): void {
  stored.blobs ??= new Map();
  for (const { key, data } of blobs) stored.blobs.set(key, new Uint8Array(data));
}

function unexpired<Kept extends { expiresAt: number }>(kept: Map<string, Kept>, sessionId: string): Kept | undefined {
  const found = kept.get(sessionId);
  if (!found || found.expiresAt > Date.now()) return found;
  kept.delete(sessionId);
  return undefined;
}

function liveLease({ lease: { token, holder, expiresAt = 0 } }: Stored): Lease | undefined {
  return expiresAt > Date.now() ? { token, holder } : undefined;
}

function rowOf(id: string, stored: Stored | undefined): SessionRow | undefined {
  return stored?.summary && { ...stored.summary, id, length: stored.records.length, lease: liveLease(stored) };
}
