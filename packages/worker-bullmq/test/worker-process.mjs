// A worker in a process of its own. Its tools work until there is a file named `go`, and log to a file named `log`.
import { appendFileSync, existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { defineAgent, tool } from "@nonoka/core";
import { Runner } from "@nonoka/runtime";
import { byTurn, calls, scriptedModel } from "../../testing/dist/index.js";
import { startWorker } from "../dist/index.js";
import { storeAt } from "./store-at.mjs";

const [url, name] = process.argv.slice(2);
const step = (toolName) =>
  tool({
    name: toolName,
    description: "",
    async run() {
      appendFileSync("log", `${toolName} by ${name}\n`);
      while (!existsSync("go")) await sleep(10);
    },
  });
const model = scriptedModel(byTurn([calls("build"), calls("deploy"), "Done."]));
const runner = new Runner({ providers: [model], checkpoint: storeAt(url), leaseMs: 2000 });
const agent = defineAgent({ name: "release", model: "scripted/demo", tools: [step("build"), step("deploy")] });
const worker = await startWorker({ url, runner, agents: [agent], recoverEveryMs: 1000 });
process.once("SIGTERM", () => {
  void worker.close();
  appendFileSync("log", `${name} drains\n`);
});
