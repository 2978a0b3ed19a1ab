import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { CheckpointStore } from "@nonoka/core";
import { emptyUsage } from "@nonoka/core/internal";
import type {
  Acquisition,
  JournalWrite,
  LeaseClaim,
  ReadLimit,
  RowPage,
  SessionRow,
  SessionSummary,
} from "@nonoka/core/store";

/** Checks by name. Each is given an empty store. */
export type StoreChecks = Record<string, (store: CheckpointStore) => Promise<void>>;

/** A lease that outlasts any check. */
export const LONG_MS = 600_000;

export const ALL: ReadLimit = { count: Number.MAX_SAFE_INTEGER, bytes: Number.MAX_SAFE_INTEGER };
export const OK = { status: "ok", unread: 0 };
export const FENCED = { status: "fenced" };
export const BAD_CURSORS = ["not a cursor", "e30", "W10", "'; --"];

/** Names that a careless store would confuse with each other, or read as syntax. */
export const ODD_NAMES = [
  ...["a", "A", "a ", " a", "a b", "a:b", "a:", ":", "{a}", "{a", "a}", "{}", "}{", "a}:journal", "%7Ba%7D", "a/../b"],
  ...["*", "%", "_", "'; --", '"', "\\", "a\nb", "a\0b", "1", "01", "1.0", "null", "__proto__", "constructor"],
  ...["会话", "\u00e9", "e\u0301", "🙂", "x".repeat(200)],
];

export function claim(token: string, extra: Partial<LeaseClaim> = {}): LeaseClaim {
  return { token, holder: `holder of ${token}`, ttlMs: LONG_MS, ...extra };
}

export function acquired(length: number, unread = 0): Acquisition {
  return { status: "acquired", length, unread };
}

export function summary(extra: Partial<SessionSummary> = {}): SessionSummary {
  const fixed = { agent: "support", createdAt: 1_800_000_000_000, updatedAt: 1_800_000_000_000 };
  return { ...fixed, status: "running", paradigm: "react", title: "Hi", usage: emptyUsage(), pending: 0, ...extra };
}

export function write(token: string, seq: number, records: string[], extra: Partial<JournalWrite> = {}): JournalWrite {
  return { token, ttlMs: LONG_MS, seq, records, sync: false, summary: seq === 0 ? summary() : undefined, ...extra };
}

/** Leaves the session with the one record "first", written by the token "a". */
export async function start(store: CheckpointStore, id: string, extra: Partial<JournalWrite> = {}): Promise<void> {
  same(await store.acquire(id, claim("a", { ttlMs: extra.ttlMs ?? LONG_MS })), acquired(0));
  same(await store.append(id, write("a", 0, ["first"], extra)), OK);
}

export async function journal(store: CheckpointStore, id: string): Promise<string[]> {
  return (await store.read(id, 0, ALL)).records;
}

/** Posts entries whose text is their id, and gives the position of the last. */
export async function post(store: CheckpointStore, sessionId: string, ...entryIds: string[]): Promise<number> {
  for (const id of entryIds) assert.equal(await store.post(sessionId, { id, text: id }), "added");
  const last = (await store.readInbox(sessionId, ALL)).at(-1);
  assert.ok(last, "The inbox is empty after a post.");
  return last.position;
}

export async function unreadIds(store: CheckpointStore, sessionId: string): Promise<string[]> {
  return ids(await store.readInbox(sessionId, ALL));
}

export function ids(items: { id: string }[]): string[] {
  return items.map(({ id }) => id);
}

/** The rows of every page, from the query's cursor on. */
export async function allPages<Query extends { limit: number; cursor?: string | undefined }>(
  query: Query,
  fetchPage: (query: Query) => Promise<RowPage>,
): Promise<SessionRow[]> {
  const all: SessionRow[] = [];
  let { cursor } = query;
  for (let pages = 0; pages < 100; pages++) {
    const page = await fetchPage({ ...query, cursor });
    all.push(...page.rows);
    assert.ok(page.rows.length <= query.limit, "A page is longer than the limit.");
    if (page.cursor === undefined) return all;
    assert.equal(page.rows.length, query.limit, "A page before the last is not full.");
    cursor = page.cursor;
  }
  assert.fail("The pages never end.");
}

/** Waits for something that the store's own clock brings about. */
export async function eventually(isSo: () => Promise<boolean>, otherwise: string): Promise<void> {
  for (let tries = 0; !(await isSo()); tries++) {
    assert.ok(tries < 1000, otherwise);
    await sleep(5);
  }
}

export function expiry(store: CheckpointStore, id: string): Promise<void> {
  return eventually(async () => !(await store.describe(id))?.lease, "The lease never expired.");
}

/** Deep equality, where a property that is undefined equals one that is absent. */
export function same(actual: unknown, expected: unknown, message?: string): void {
  const plain = (value: unknown): unknown => (value === undefined ? value : JSON.parse(JSON.stringify(value)));
  assert.deepEqual(plain(actual), plain(expected), message);
}
