// Prints the longest Redis command of each operation at its limits. It starts a redis-server, which takes about 1 GB.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Redis } from "ioredis";
import { redisMemory, redisStore } from "../dist/index.js";

const folder = mkdtempSync(join(tmpdir(), "nonoka-slowlog-"));
const socket = join(folder, "redis.sock");
const settings =
  "--port 0 --appendonly yes --appendfsync always --auto-aof-rewrite-percentage 0 --slowlog-max-len 100000";
const server = spawn(
  "redis-server",
  [...settings.split(" "), "--slowlog-log-slower-than", "100", "--save", "", "--dir", folder, "--unixsocket", socket],
  { stdio: "ignore" },
);
process.on("exit", () => {
  server.kill("SIGKILL");
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});
await once(server, "spawn");
const client = new Redis(socket);
const [store, memory] = [redisStore({ client, timeoutMs: 60_000 }), redisMemory({ client, timeoutMs: 60_000 })];

const PAGE = { count: 500, bytes: 1024 * 1024 };
const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const summary = { agent: "a", createdAt: 1, updatedAt: 1, status: "running", title: "", usage: {}, wakeAt: 5 };

async function append(id, records, extra) {
  const lease = { token: "a", holder: "bench", ttlMs: 600_000 };
  const { length } = await store.acquire(id, lease);
  await store.append(id, { ...lease, seq: length, records, sync: true, summary, ...extra });
}

async function measure(name, work, repeats = 1) {
  await client.slowlog("RESET");
  for (let index = 0; index < repeats; index++) await work(index);
  const log = (await client.slowlog("GET", 100_000)).filter(([, , , [command]]) => !/slowlog/i.test(command));
  const longest = Math.max(0, ...log.map(([, , microseconds]) => microseconds)) / 1000;
  console.log(`${longest.toFixed(0).padStart(5)} ms  ${name}`);
}

const data = Buffer.alloc(256 * 1024, 7);
const blobsOf = (batch) => times(125, (index) => ({ key: `${batch}.${index}`, data }));
await measure("Store 2,000 blobs", (batch) => append("blobs", ["x"], { blobs: blobsOf(batch) }), 16);
await measure("Read blobs", (index) => store.readBlob("blobs", `3.${index}`), 125);
// DEL frees memory on the main thread, as expiry does by default.
await measure("Expire 2,000 blobs", () => client.del("nonoka:{session:blobs}:blobs"));

const long = "x".repeat(32e6);
await measure("Append a record of 32 MB", (index) => append("long", ["a", "b", "c", long + index]), 3);
await measure("Read it, and the page before it", (index) => store.read("long", index * 3, PAGE), 2);
await measure("Post an inbox entry of 32 MB", () => store.post("long", { id: "1", text: long }));
await measure("Read that entry", () => store.readInbox("long", PAGE));

const records = times(20_000, (index) => String(index).padEnd(200));
await measure("Append 4 MB of records and an 8 MB snapshot", () =>
  append("long", records, { snapshot: long.slice(-8e6) }),
);
await measure("Read that snapshot", () => store.readSnapshot("long"));
await measure("Append 1,000,000 records, 4 MB at a time", () => append("many", records), 50);
await measure("Read a page from their middle", () => store.read("many", 500_000, PAGE));
await measure("Delete those sessions", (index) => store.delete(["long", "many"][index], "a"), 2);

await Promise.all(times(1200, (index) => append(`s${index}`, ["a"], { release: true })));
await measure("List 1,000 sessions", () => store.list({ limit: 1000 }));
await measure("List 1,000 due sessions", () => store.due({ limit: 1000 }));

const words = times(256, (index) => `w${index}q`).join(" ");
const entry = { text: words.padEnd(50_000), metadata: { note: "x".repeat(49_000) } };
await measure("Add 1,000 memories of 100 KB", () => memory.add("ann", entry), 1000);
await measure("List them", () => memory.list("ann", { limit: 1000 }));
await measure("Find them all by one word", () => memory.search("ann", "w1q", { limit: 1000 }));
await measure("Search for 256 words that they all have", () => memory.search("ann", words));
const text = times(50_000, () => String.fromCharCode(0x4e00 + Math.floor(Math.random() * 20_000))).join("");
await measure("Add a memory of 50,000 random Chinese characters", () => memory.add("bob", { id: "1", text }));
await measure("Replace it", () => memory.add("bob", { id: "1", text }));
await measure("Delete it", () => memory.delete("bob", "1"));
process.exit();
