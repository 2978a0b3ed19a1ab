import type { CheckpointStore, MemoryBackend } from "@nonoka/core";
import { withinLimit } from "@nonoka/core/store";
import { memoryStore } from "@nonoka/runtime";
import { sqliteMemory } from "@nonoka/store-sqlite";
import { type ConformanceCase, memoryConformance, storeConformance } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { ALL } from "./store-fixtures.js";

/** What is wrong, part of the name of a case that must notice, and the methods that are wrong. */
type Fault<Subject> = [fault: string, noticedBy: string, replace: (real: Subject) => Partial<Subject>];

async function expectFailure(cases: ConformanceCase[], part: string) {
  const found = cases.find(({ name }) => name.includes(part));
  await expect(found?.run()).rejects.toMatchObject({ code: "ERR_ASSERTION" });
}

describe("storeConformance", () => {
  it.each<Fault<CheckpointStore>>([
    [
      "takes a lease that is held",
      "racing claimants",
      (real) => ({
        async acquire(id, claim) {
          const first = await real.acquire(id, claim);
          return first.status === "busy" ? real.acquire(id, { ...claim, replace: first.lease.token }) : first;
        },
      }),
    ],
    [
      "ignores the token",
      "fences its old holder",
      (real) => ({
        append: async (id, write) =>
          real.append(id, { ...write, token: (await real.describe(id))?.lease?.token ?? write.token }),
      }),
    ],
    [
      "appends a repeat again",
      "repeat of the last append",
      (real) => ({
        append: async (id, write) => real.append(id, { ...write, seq: (await real.describe(id))?.length ?? 0 }),
      }),
    ],
    [
      "acknowledges a fenced write",
      "two racing writers",
      (real) => ({ append: (id, write) => real.append(id, write).then(() => ({ status: "ok", unread: 0 })) }),
    ],
    ["does not renew", "holder renews", () => ({ renew: async () => ({ status: "ok", unread: 0 }) })],
    ["trims ids", "odd ids", (real) => ({ read: (id, from, limit) => real.read(id.trim(), from, limit) })],
    ["only says that it deletes", "starts afresh", () => ({ delete: async () => true })],
    ["ignores the owner", "every combination", (real) => ({ list: ({ owner: _, ...query }) => real.list(query) })],
    [
      "stops after one page",
      "same millisecond",
      (real) => ({ list: async (query) => ({ rows: (await real.list(query)).rows }) }),
    ],
    [
      "accepts any cursor",
      "refuses a cursor",
      (real) => ({ list: (query) => real.list(query).catch(() => ({ rows: [] })) }),
    ],
    ["ignores the tenant", "every combination", (real) => ({ list: ({ tenant: _, ...query }) => real.list(query) })],
    [
      "counts characters for bytes",
      "UTF-8 bytes",
      (real) => ({
        async read(id, from, limit) {
          const { records, length } = await real.read(id, from, { ...limit, bytes: Infinity });
          return { records: withinLimit(records, limit, (record) => record.length), length };
        },
      }),
    ],
    [
      "holds back a large record",
      "however large",
      (real) => ({
        async read(id, from, limit) {
          const { records, length } = await real.read(id, from, limit);
          return { records: records.filter((record) => record.length <= limit.bytes), length };
        },
      }),
    ],
    [
      "gives the page's end as the length",
      "true length",
      (real) => ({
        read: (id, from, limit) =>
          real.read(id, from, limit).then(({ records }) => ({ records, length: from + records.length })),
      }),
    ],
    [
      "skips an append with no records",
      "releases with an append that has no records",
      (real) => ({
        append: (id, write) =>
          write.records.length > 0 ? real.append(id, write) : real.renew(id, write.token, write.ttlMs),
      }),
    ],
    ["forgets a post", "in the order of their posts", () => ({ post: async () => "added" })],
    [
      "forgets the ids of consumed entries",
      "even after it was consumed",
      (real) => ({
        async post(id, entry) {
          const isUnread = (await real.readInbox(id, ALL)).some((unread) => unread.id === entry.id);
          const outcome = await real.post(id, entry);
          return outcome === "duplicate" && !isUnread ? "added" : outcome;
        },
      }),
    ],
    [
      "checks maxUnread apart from the post",
      "racing posts",
      (real) => ({
        post: async (id, { maxUnread = Infinity, ...entry }) =>
          (await real.readInbox(id, ALL)).length >= maxUnread ? "full" : real.post(id, entry),
      }),
    ],
    [
      "consumes the whole inbox",
      "up to a position",
      (real) => ({ append: (id, write) => real.append(id, { ...write, consumed: write.consumed && Infinity }) }),
    ],
    [
      "consumes before it checks the append",
      "fenced append",
      (real) => ({
        async append(id, write) {
          const row = await real.describe(id);
          if (row?.lease) await real.append(id, { ...write, token: row.lease.token, seq: row.length, records: [] });
          return real.append(id, write);
        },
      }),
    ],
    [
      "lets a later post shorten an inbox's time",
      "never shortens",
      (real) => {
        const ends = new Map<string, number>();
        return {
          post(id, entry) {
            ends.set(id, Date.now() + (entry.keepMs ?? Infinity));
            return real.post(id, entry);
          },
          readInbox: async (id, limit) => (Date.now() < (ends.get(id) ?? 0) ? real.readInbox(id, limit) : []),
        };
      },
    ],
    [
      "deletes a session that is released with no records",
      "keeps the inbox of a session released",
      (real) => ({ release: async (id, token) => void (await real.delete(id, token)) }),
    ],
    ["ignores now", "with now", (real) => ({ due: ({ now: _, ...query }) => real.due(query) })],
    [
      "loses a post that arrives as the holder leaves",
      "holder is leaving",
      (real) => ({
        append: (id, write) => real.append(id, write.release ? { ...write, consumed: Infinity } : write),
      }),
    ],
    [
      "gives due sessions in the wrong order",
      "longest overdue first",
      (real) => ({ due: (query) => real.due(query).then((page) => ({ ...page, rows: page.rows.reverse() })) }),
    ],
    ["leaves no tombstone", "leaves a tombstone", (real) => ({ delete: (id, token) => real.delete(id, token) })],
  ])("fails a store that %s", (_, noticedBy, replace) => {
    const create = () => {
      const real = memoryStore();
      return { ...real, ...replace(real) };
    };
    return expectFailure(storeConformance(create), noticedBy);
  });
});

describe("memoryConformance", () => {
  it.each<Fault<MemoryBackend>>([
    ["ignores case in scopes", "cross between", (real) => ({ list: (scope) => real.list(scope.toLowerCase()) })],
    ["ignores ids", "same id", (real) => ({ add: (scope, { text }) => real.add(scope, { text }) })],
    [
      "knows only ASCII",
      "Chinese",
      (real) => ({ search: (scope, query) => real.search(scope, query.replace(/\W/g, " ")) }),
    ],
    [
      "does not rank",
      "best match first",
      (real) => ({
        search: async (scope, query) => (await real.search(scope, query)).sort((a, b) => (a.text < b.text ? -1 : 1)),
      }),
    ],
    [
      "reads a star as a wildcard",
      "as syntax",
      (real) => ({
        search: async (scope, query) => (query === "*" ? (await real.list(scope)).entries : real.search(scope, query)),
      }),
    ],
  ])("fails a backend that %s", (_, noticedBy, replace) => {
    const create = () => {
      const real = sqliteMemory({ path: ":memory:" });
      return { ...real, ...replace(real) };
    };
    return expectFailure(memoryConformance(create), noticedBy);
  });
});
