// The time to list one page of sessions, in a store of 1,000 and in one of 100,000.
import assert from "node:assert/strict";
import { join } from "node:path";
import type { CheckpointStore, Usage } from "@nonoka/core";
import type { SessionQuery, SessionSummary } from "@nonoka/core/store";
import { redisStore } from "@nonoka/store-redis";
import { sqliteStore } from "@nonoka/store-sqlite";
import { fill, medianMs, withStorage } from "./harness.js";

const SIZES = [1000, 100_000];
const PAGE = 20;
const USAGE: Usage = {
  inputTokens: 0,
  outputTokens: 0,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
  reasoningTokens: 0,
  modelCalls: 0,
  unknownCalls: 0,
  costUsd: null,
  unpricedCalls: 0,
};

// Only some of the oldest 1,000 sessions match, so a store that scans and filters is slow at the larger size.
const FILTERS: Omit<SessionQuery, "limit">[] = [undefined, "paused" as const].flatMap((status) =>
  [undefined, "deploy"].flatMap((agent) => [undefined, "ann"].map((owner) => ({ status, agent, owner }))),
);

async function addSession(store: CheckpointStore, i: number): Promise<void> {
  const oneIn = (n: number): boolean => i < 1000 && i % n === 0;
  const summary: SessionSummary = {
    status: oneIn(2) ? "paused" : "completed",
    agent: oneIn(3) ? "deploy" : "support",
    owner: oneIn(5) ? "ann" : `user ${i % 997}`,
    createdAt: i,
    updatedAt: i,
    paradigm: "react",
    title: `Refund order ${i}`,
    usage: USAGE,
    pending: 0,
  };
  const lease = { token: `token ${i}`, holder: "bench", ttlMs: 600_000 };
  await store.acquire(`s${i}`, lease);
  await store.append(`s${i}`, { ...lease, seq: 0, records: ["{}"], sync: false, summary, release: true });
}

async function measure(name: string, create: (size: number) => CheckpointStore): Promise<void> {
  const stores: CheckpointStore[] = [];
  for (const size of SIZES) {
    const store = create(size);
    await fill(size, (i) => addSession(store, i));
    stores.push(store);
  }
  for (const filter of FILTERS) {
    const list = async (store: CheckpointStore): Promise<void> =>
      assert.equal((await store.list({ ...filter, limit: PAGE })).rows.length, PAGE);
    const [small = 0, large = 0] = await medianMs(
      stores.map((store) => () => list(store)),
      201,
    );
    const label = Object.entries(filter).flatMap(([key, value]) => (value ? [key] : []));
    const cells = [name, label.join(", ") || "none", ...[small, large, large / small].map((n) => n.toFixed(2))];
    console.log(`| ${cells.join(" | ")} |`);
  }
  await Promise.all(stores.map((store) => store.close()));
}

await withStorage(async (folder, url) => {
  console.log(`| Store | Filter | ms per page of ${PAGE}, 1,000 sessions | 100,000 sessions | Ratio |`);
  console.log("|---|---|--:|--:|--:|");
  await measure("SQLite", (size) => sqliteStore({ path: join(folder, `${size}.db`) }));
  if (url) await measure("Redis", (size) => redisStore({ url, prefix: `${size}:` }));
});
