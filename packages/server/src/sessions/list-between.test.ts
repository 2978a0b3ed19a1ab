import { emptyUsage } from "@nonoka/core/internal";
import { memoryStore } from "@nonoka/runtime";
import { expect, it } from "vitest";
import { setUp } from "../../test/fixtures.js";

/** Session n was created at time n. Listing reads only the index, so each journal is a placeholder. */
async function serverWith(count: number) {
  const store = memoryStore();
  for (let at = 0; at < count; at++) {
    const times = { createdAt: at, updatedAt: at };
    const summary = { ...times, status: "completed", agent: "support", title: "", usage: emptyUsage(), pending: 0 };
    const lease = { token: `token ${at}`, holder: "test", ttlMs: 600_000 };
    await store.acquire(`s${at}`, lease);
    await store.append(`s${at}`, { ...lease, seq: 0, records: ["{}"], sync: false, summary, release: true });
  }
  const { get } = await setUp({ store, recover: false });
  return async (query: string) => {
    const pages = [];
    for (let cursor = ""; cursor !== undefined; ) {
      const { body } = await get(`/sessions?${query}${cursor && `&cursor=${encodeURIComponent(cursor)}`}`);
      pages.push(body.sessions.map(({ createdAt }) => createdAt));
      cursor = body.cursor;
    }
    return pages;
  };
}

it("lists the sessions of a period, with its start and without its end", async () => {
  const pagesOf = await serverWith(10);
  expect(await pagesOf("createdFrom=3&createdBefore=8&limit=2")).toEqual([[7, 6], [5, 4], [3]]);
  expect(await pagesOf("createdFrom=8")).toEqual([[9, 8]]);
  expect(await pagesOf("createdBefore=0")).toEqual([[]]);
});

it("passes over no more than 10,000 later sessions in one request", async () => {
  const pagesOf = await serverWith(11_500);
  expect(await pagesOf("createdFrom=40&createdBefore=42")).toEqual([[], [41, 40]]);
});
