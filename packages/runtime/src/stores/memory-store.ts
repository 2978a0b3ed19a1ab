import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { type CheckpointStore, type Lease, NonokaError, type SessionRow, type SessionSummary } from "@nonoka/core";

interface Stored {
  records: string[];
  summary?: SessionSummary | undefined;
  snapshot?: string | undefined;
  cancelledRun?: number | undefined;
  /** The last lease. `expiresAt` is undefined once it has been released. */
  lease: Lease & { expiresAt: number | undefined };
  /** Where the last append began, under this lease. */
  lastSeq?: number | undefined;
}

/** With a scripted model a run never waits for I/O, and would starve timers and signals. */
const YIELD_EVERY_MS = 10;

/** Keeps sessions in this process only, for tests and throwaway runs. Closing it keeps them, for the next Runner. */
export function memoryStore(): CheckpointStore {
  const sessions = new Map<string, Stored>();
  let yieldedAt = Date.now();

  function heldBy(sessionId: string, token: string): Stored | undefined {
    const stored = sessions.get(sessionId);
    return stored?.lease.token === token && stored.lease.expiresAt !== undefined ? stored : undefined;
  }

  return {
    local: true,

    async acquire(sessionId, { token, holder, ttlMs, replace }) {
      const stored = sessions.get(sessionId);
      const live = stored && liveLease(stored);
      if (live && live.token !== token && live.token !== replace) return { status: "busy", lease: live };
      const records = stored?.records ?? [];
      sessions.set(sessionId, {
        ...stored,
        records,
        lease: { token, holder, expiresAt: Date.now() + ttlMs },
        lastSeq: undefined,
      });
      return { status: "acquired", length: records.length, cancelledRun: stored?.cancelledRun };
    },

    async append(sessionId, { token, ttlMs, seq, records, summary, snapshot, release }) {
      const now = Date.now();
      if (now - yieldedAt > YIELD_EVERY_MS) {
        await yieldToEventLoop();
        yieldedAt = Date.now();
      }
      const stored = sessions.get(sessionId);
      if (stored?.lease.token !== token) return { status: "fenced" };
      const isRepeat = seq === stored.lastSeq && seq + records.length === stored.records.length;
      if (!isRepeat) {
        if (stored.lease.expiresAt === undefined || seq !== stored.records.length) return { status: "fenced" };
        for (const record of records) stored.records.push(record);
        stored.lastSeq = seq;
        stored.summary = summary ?? stored.summary;
        stored.snapshot = snapshot ?? stored.snapshot;
        stored.lease.expiresAt = release ? undefined : now + ttlMs;
      }
      return { status: "ok", cancelledRun: stored.cancelledRun };
    },

    async renew(sessionId, token, ttlMs) {
      const stored = heldBy(sessionId, token);
      if (!stored) return { status: "fenced" };
      stored.lease.expiresAt = Date.now() + ttlMs;
      return { status: "ok", cancelledRun: stored.cancelledRun };
    },

    async release(sessionId, token) {
      const stored = heldBy(sessionId, token);
      if (stored) stored.lease.expiresAt = undefined;
      if (stored?.records.length === 0) sessions.delete(sessionId);
    },

    async requestCancel(sessionId, run) {
      const stored = sessions.get(sessionId);
      if (stored) stored.cancelledRun = Math.max(run, stored.cancelledRun ?? run);
    },

    read: async (sessionId, from, limit) => sessions.get(sessionId)?.records.slice(from, from + limit) ?? [],
    readSnapshot: async (sessionId) => sessions.get(sessionId)?.snapshot,
    describe: async (sessionId) => structuredClone(rowOf(sessionId, sessions.get(sessionId))),

    async list({ status, agent, owner, limit, cursor }) {
      const after = cursor === undefined ? undefined : positionOf(cursor);
      const matching = [...sessions]
        .flatMap(([id, stored]) => rowOf(id, stored) ?? [])
        .filter(
          (row) =>
            (status ?? row.status) === row.status &&
            (agent ?? row.agent) === row.agent &&
            (owner ?? row.owner) === row.owner,
        )
        .filter((row) => !after || newestFirst(after, row) < 0)
        .sort(newestFirst);
      const rows = structuredClone(matching.slice(0, limit));
      const last = matching.length > limit ? rows.at(-1) : undefined;
      return { rows, cursor: last && `${last.createdAt}:${last.id}` };
    },

    delete: async (sessionId, token) => heldBy(sessionId, token) !== undefined && sessions.delete(sessionId),
    close: async () => {},
  };
}

type Position = Pick<SessionRow, "createdAt" | "id">;

function liveLease({ lease: { token, holder, expiresAt = 0 } }: Stored): Lease | undefined {
  return expiresAt > Date.now() ? { token, holder } : undefined;
}

function rowOf(id: string, stored: Stored | undefined): SessionRow | undefined {
  return stored?.summary && { ...stored.summary, id, length: stored.records.length, lease: liveLease(stored) };
}

function newestFirst(a: Position, b: Position): number {
  return b.createdAt - a.createdAt || Number(a.id < b.id) - Number(a.id > b.id);
}

function positionOf(cursor: string): Position {
  const [, createdAt, id] = /^(\d+):(.+)$/s.exec(cursor) ?? [];
  if (id === undefined)
    throw new NonokaError("invalid_argument", "The cursor is not one that this store gave. Pass it on unchanged.");
  return { createdAt: Number(createdAt), id };
}
