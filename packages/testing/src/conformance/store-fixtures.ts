import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { CheckpointStore } from "@nonoka/core";
import { emptyUsage } from "@nonoka/core/internal";
import type { JournalWrite, LeaseClaim, SessionSummary } from "@nonoka/core/store";

import type { ConformanceCase } from "./case.js";

/** Checks by name. Each is given an empty store. */
export type StoreChecks = Record<string, (store: CheckpointStore) => Promise<void>>;

/** A lease that outlasts any check. */
export const LONG_MS = 600_000;

/** Names that a careless store would confuse with each other, or read as syntax. */
export const ODD_NAMES = [
  ...["a", "A", "a ", " a", "a b", "a:b", "a:", ":", "{a}", "{a", "a}", "{}", "}{", "a}:journal", "%7Ba%7D", "a/../b"],
  ...["*", "%", "_", "'; --", '"', "\\", "a\nb", "a\0b", "1", "01", "1.0", "null", "__proto__", "constructor"],
  ...["会话", "\u00e9", "e\u0301", "🙂", "x".repeat(200)],
];

export function claim(token: string, extra: Partial<LeaseClaim> = {}): LeaseClaim {
  return { token, holder: `holder of ${token}`, ttlMs: LONG_MS, ...extra };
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
  same(await store.acquire(id, claim("a", { ttlMs: extra.ttlMs ?? LONG_MS })), { status: "acquired", length: 0 });
  same(await store.append(id, write("a", 0, ["first"], extra)), { status: "ok" });
}

export function journal(store: CheckpointStore, id: string): Promise<string[]> {
  return store.read(id, 0, 10_000);
}

/** Waits until the store's own clock has ended the lease. */
export async function expiry(store: CheckpointStore, id: string): Promise<void> {
  for (let tries = 0; (await store.describe(id))?.lease; tries++) {
    assert.ok(tries < 1000, "The lease never expired.");
    await sleep(5);
  }
}

/** Deep equality, where a property that is undefined equals one that is absent. */
export function same(actual: unknown, expected: unknown, message?: string): void {
  const plain = (value: unknown): unknown => (value === undefined ? value : JSON.parse(JSON.stringify(value)));
  assert.deepEqual(plain(actual), plain(expected), message);
}

/** Gives each check a subject of its own, and closes it afterwards. */
export function casesOf<Subject extends { close(): Promise<void> }>(
  checks: Record<string, (subject: Subject) => Promise<void>>,
  create: () => Subject | Promise<Subject>,
): ConformanceCase[] {
  return Object.entries(checks).map(([name, check]) => ({
    name,
    async run() {
      const subject = await create();
      try {
        await check(subject);
      } finally {
        await subject.close();
      }
    },
  }));
}
