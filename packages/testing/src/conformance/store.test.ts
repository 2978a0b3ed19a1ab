import type { CheckpointStore, MemoryBackend } from "@nonoka/core";
import { sqliteMemory, sqliteStore } from "@nonoka/store-sqlite";
import { type ConformanceCase, memoryConformance, storeConformance } from "@nonoka/testing";
import { describe, expect, it } from "vitest";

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
      (real) => ({ append: (id, write) => real.append(id, write).then(() => ({ status: "ok" })) }),
    ],
    ["does not renew", "holder renews", () => ({ renew: async () => ({ status: "ok" }) })],
    ["forgets a cancel", "highest cancelled run", () => ({ requestCancel: async () => {} })],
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
  ])("fails a store that %s", (_, noticedBy, replace) => {
    const create = () => {
      const real = sqliteStore({ path: ":memory:" });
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
