// The time of a memory search in a scope of 100 entries, alone and beside one of 100,000, and in that large scope.
import assert from "node:assert/strict";
import { join } from "node:path";
import type { MemoryBackend } from "@nonoka/core";
import { redisMemory } from "@nonoka/store-redis";
import { sqliteMemory } from "@nonoka/store-sqlite";
import { fill, medianMs, withStorage } from "./harness.js";

const VERBS = ["ordered", "returned", "likes", "asked about", "dislikes", "repaired", "lost"];
const THINGS = "bicycle kettle lamp passport jacket camera sofa guitar watch printer tent".split(" ");
const CHINESE = ["咖啡", "绿茶", "猫", "北京", "音乐", "跑步", "电影", "火锅", "摄影"];

const QUERIES = {
  "a rare word": "8",
  "a common word": "passport",
  "a question, with words in most entries": "Which camera has the customer returned?",
  "a Chinese question": "用户喜欢喝咖啡吗？",
};

/** Generated notes, one in five of them Chinese. Their small vocabulary makes many entries match. */
function note(i: number): string {
  if (i % 5 === 0) return `用户喜欢${CHINESE[i % CHINESE.length]}，订单 ${i}`;
  return `The customer ${VERBS[i % VERBS.length]} the ${THINGS[i % THINGS.length]} from order ${i}`;
}

async function measure(name: string, create: (label: string) => MemoryBackend): Promise<void> {
  const [alone, shared] = [create("alone"), create("shared")];
  for (const memory of [alone, shared]) await fill(100, (i) => memory.add("small", { text: note(i) }));
  await fill(100_000, (i) => shared.add("large", { text: note(i) }));

  for (const [label, query] of Object.entries(QUERIES)) {
    const search = (memory: MemoryBackend, scope: string) => async (): Promise<void> =>
      assert.notEqual((await memory.search(scope, query)).length, 0);
    const small = await medianMs([search(alone, "small"), search(shared, "small")], 101);
    const large = await medianMs([search(shared, "large")], 21);
    console.log(`| ${[name, label, ...[...small, ...large].map((ms) => ms.toFixed(2))].join(" | ")} |`);
  }
  await Promise.all([alone.close(), shared.close()]);
}

await withStorage(async (folder, url) => {
  console.log("| Backend | Query | ms, scope of 100 | Beside 100,000 others | Scope of 100,000 |");
  console.log("|---|---|--:|--:|--:|");
  await measure("SQLite", (label) => sqliteMemory({ path: join(folder, `${label}.db`) }));
  if (url) await measure("Redis", (label) => redisMemory({ url, prefix: `${label}:` }));
});
