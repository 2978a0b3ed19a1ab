import { defineAgent, externalTool, tool } from "@nonoka/core";
import { Runner } from "@nonoka/runtime";
import { redisStore } from "@nonoka/store-redis";
import { byTurn, calls, scriptedModel } from "@nonoka/testing";
import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { expect, onTestFinished } from "vitest";
import { startRedis } from "../../store-redis/test/redis-server.js";
import { runQueue, startWorker } from "../src/index.js";

export const IDLE = { waiting: 0, active: 0, delayed: 0, failed: 0 };
export const eventually = (read) => expect.poll(read, { timeout: 40_000 });

/** A Redis, a queue, a Runner to look with, and a worker. With `idle`, no worker runs until `addWorker`. */
export async function setUp({
  replies = [calls("refund"), "Done."],
  start = startRedis,
  idle = false,
  ...options
} = {}) {
  const redis = await start();
  const { url } = redis;
  const refunds = [];
  const errors = [];
  const refund = tool({
    name: "refund",
    description: "",
    needsApproval: true,
    run: (_, { deps }) => refunds.push(deps),
  });
  const edit = externalTool({ name: "edit", description: "", execution: { mutatesWorkspace: true } });
  const ping = tool({ name: "ping", description: "", run: () => "pong" });
  const reflection = { evaluate: () => ({ passed: true, feedback: "" }) };
  const agent = defineAgent({ name: "support", model: "scripted/demo", tools: [refund, edit, ping], reflection });
  const model = scriptedModel(byTurn(replies));
  const newRunner = () => new Runner({ providers: [model], checkpoint: redisStore({ url }) });
  const [runner, queue] = [newRunner(), runQueue({ url })];
  const logger = { error: (fields, message) => errors.push({ ...fields, message }) };
  const deps = ({ owner }) => `key of ${owner}`;
  const workers = [];
  async function addWorker(more = {}) {
    const worker = await startWorker({ url, runner: newRunner(), agents: [agent], deps, logger, ...options, ...more });
    workers.push(worker);
    return worker;
  }
  if (!idle) await addWorker();
  onTestFinished(async () => {
    await Promise.all([...workers.map((worker) => worker.close({ drainMs: 0 })), runner.close(), queue.close()]);
    await redis.stop();
  });
  async function settled(sessionId: string, counts = IDLE) {
    await eventually(() => queue.counts()).toEqual(counts);
    return runner.getSession(sessionId);
  }
  return { redis, queue, runner, addWorker, agent, model, refunds, errors, settled };
}

/** The same queue, as BullMQ sees it. */
export function bullAt(url: string) {
  const connection = new Redis(url);
  const bull = new Queue("runs", { connection, prefix: "nonoka:{queue}" });
  onTestFinished(() => bull.close().then(() => connection.disconnect()));
  return bull;
}

/** The keys that have this text in their name or their value. */
export async function keysWith(url: string, text: string) {
  const client = new Redis(url);
  await client.config("SET", "rdbcompression", "no");
  const found = [];
  for (const key of await client.keys("*"))
    if (key.includes(text) || (await client.dumpBuffer(key))?.includes(text)) found.push(key);
  client.disconnect();
  return found;
}
