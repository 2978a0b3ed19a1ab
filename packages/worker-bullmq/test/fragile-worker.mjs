// A worker in a process of its own, which is killed by the tool that the prompt "poison" leads to.
import { setTimeout as sleep } from "node:timers/promises";
import { defineAgent, textOf, tool } from "@nonoka/core";
import { Runner } from "@nonoka/runtime";
import { calls, scriptedModel } from "../../testing/dist/index.js";
import { startWorker } from "../dist/index.js";
import { storeAt } from "./store-at.mjs";

const [url] = process.argv.slice(2);
const run = () => sleep(100).then(() => process.kill(process.pid, "SIGKILL"));
const tools = [tool({ name: "explode", description: "", execution: { readOnly: true }, run })];
// A healthy run outlasts the poisoned one, so it dies whenever the two start together.
const model = scriptedModel(({ messages }) =>
  textOf(messages[0]) === "poison" ? calls("explode") : sleep(500, "Fine."),
);
const runner = new Runner({ providers: [model], checkpoint: storeAt(url), leaseMs: 1000 });
const agents = [defineAgent({ name: "support", model: "scripted/demo", tools })];
await startWorker({ url, runner, agents, recoverEveryMs: 500 });
