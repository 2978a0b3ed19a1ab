// What waiting sessions cost a worker, and how soon it wakes one that is due, as their number grows.
import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { CheckpointStore } from "@nonoka/core";
import { Runner } from "@nonoka/runtime";
import { fill, withStorage } from "./harness.js";
import { go, openStore, sleeper } from "./waiting-flow.js";

const MONTH_MS = 30 * 86_400_000;
const WAKES = 10;

/** Copies of one real session that waits for a month, each with a deadline of its own. */
async function addWaiting(runner: Runner, store: CheckpointStore, count: number): Promise<void> {
  const { sessionId } = await runner.runWorkflow(sleeper, { ms: MONTH_MS });
  const { records } = await store.read(sessionId, 0, { count: 100, bytes: 1e6 });
  const { id: _, length: __, lease: ___, ...summary } = (await store.describe(sessionId)) ?? assert.fail();
  await fill(count - 1, async (i) => {
    const lease = { token: `token ${i}`, holder: "bench", ttlMs: 600_000 };
    const own = { ...summary, createdAt: summary.createdAt + i, wakeAt: Number(summary.wakeAt) + i };
    await store.acquire(`s${i}`, lease);
    await store.append(`s${i}`, { ...lease, seq: 0, records, sync: false, summary: own, release: true });
  });
}

/** From when a session became due, by its deadline or by an event from this process, to when its body went on. */
async function msToWake(runner: Runner, by: "timer" | "event"): Promise<number> {
  const waiting = await runner.runWorkflow(sleeper, { ms: by === "timer" ? 100 + Math.random() * 250 : MONTH_MS });
  assert.equal(waiting.status, "waiting");
  const dueAt = by === "timer" ? Number(waiting.wakeAt) : await sleep(Math.random() * 250).then(Date.now);
  if (by === "event") await runner.signal(waiting.sessionId, go, {});
  for (;;) {
    const { output } = (await runner.getSession(waiting.sessionId)) ?? assert.fail();
    if (output !== undefined) return Number(output) - dueAt;
    await sleep(20);
  }
}

async function measure(name: string, place: string, count: number): Promise<void> {
  const store = openStore(place);
  const runner = new Runner({ checkpoint: store });
  await addWaiting(runner, store, count);
  const worker = fork(join(import.meta.dirname, "idle-worker.js"), [place], { execArgv: ["--expose-gc"] });
  try {
    const [{ cpuPerSecond, heapMb }] = await once(worker, "message");
    let slowest = 0;
    for (let at = 0; at < WAKES; at++) slowest = Math.max(slowest, await msToWake(runner, at % 2 ? "event" : "timer"));
    const cells = [name, count.toLocaleString("en"), (cpuPerSecond / 1000).toFixed(1), heapMb.toFixed(1), slowest];
    console.log(`| ${cells.join(" | ")} |`);
  } finally {
    worker.kill();
    await runner.close();
  }
}

await withStorage(async (folder, url) => {
  console.log(`| Store | Waiting sessions | Idle CPU, ms per second | Heap, MB | Slowest of ${WAKES} wakes, ms |`);
  console.log("|---|--:|--:|--:|--:|");
  for (const count of [1000, 1_000_000]) await measure("SQLite", join(folder, `${count}.db`), count);
  if (url) for (const count of [1000, 100_000]) await measure("Redis", `${url} ${count}:`, count);
});
