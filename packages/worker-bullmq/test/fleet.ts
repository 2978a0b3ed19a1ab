import { defineAgent, externalTool, tool } from "@nonoka/core";
import { Runner } from "@nonoka/runtime";
import { byTurn, calls, scriptedModel } from "@nonoka/testing";
import { expect, onTestFinished } from "vitest";
import { QueueAddress } from "../src/address.js";
import { runQueue, startWorker } from "../src/index.js";
import { storeAt } from "./store-at.mjs";

export const IDLE = { waiting: 0, active: 0, delayed: 0, failed: 0 };
export const eventually = (read) => expect.poll(read, { timeout: 40_000 });

/** A server from `start`, a queue, a Runner to look with, and a worker. With `idle`, no worker runs until `addWorker`. */
export async function setUp(start, { replies = [calls("refund"), "Done."], idle = false, ...options } = {}) {
  const server = await start();
  const { url } = server;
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
  const newRunner = () => new Runner({ providers: [model], checkpoint: storeAt(url) });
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
    await server.stop();
  });
  async function settled(sessionId: string, counts = IDLE) {
    await eventually(() => queue.counts()).toEqual(counts);
    return runner.getSession(sessionId);
  }
  return { server, queue, runner, addWorker, agent, model, refunds, errors, settled };
}

/** The same queue, as BullMQ sees it. */
export async function bullAt(url: string) {
  const { queue, disconnect } = await (await new QueueAddress({ url }).backend()).connectProducer();
  onTestFinished(() => queue.close().then(disconnect));
  return queue;
}
