// node killable.mjs FOLDER [N]: runs an eval, and is killed at its Nth paid call. Each is logged once it has been answered.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { defineAgent, textOf, tool } from "@nonoka/core";
import { Runner } from "@nonoka/runtime";
import { sqliteStore } from "@nonoka/store-sqlite";
import { byTurn, calls, scriptedModel } from "@nonoka/testing";
import { effectCounts, evaluate, judge } from "../dist/index.js";

const [folder, killAt] = process.argv.slice(2);
let asked = 0;
const paid = (who, answer) => (request) => {
  if (++asked === Number(killAt)) process.kill(process.pid, "SIGKILL");
  appendFileSync(join(folder, "paid.log"), `${who}\n`);
  return answer(request);
};
const user = ({ messages }) => (messages.length < 3 ? `Again, ${textOf(messages[0]).length}.` : "[END]");
const providers = [
  scriptedModel(paid("agent", byTurn([calls("refund"), "Refunded."]))),
  scriptedModel(paid("user", user), { name: "user" }),
  scriptedModel(
    paid("judge", () => `{"reason":"Fine.","pass":true}`),
    { name: "judge" },
  ),
];
const refund = tool({
  name: "refund",
  description: "Refund.",
  run: () => appendFileSync(join(folder, "paid.log"), "REAL\n"),
});
const runner = new Runner({ providers, checkpoint: sqliteStore({ path: join(folder, "sessions.db") }) });
const report = await evaluate({
  name: "killable",
  runner,
  agent: defineAgent({ name: "support", model: "scripted/demo", tools: [refund] }),
  cases: [{ id: "twice", prompt: "Refund me.", user: { instructions: "Ask once more.", model: "user/demo" } }],
  scorers: [
    effectCounts({ refund: 2 }),
    judge({ model: "judge/demo", rubric: "It is kind." }),
    paid("scorer", () => ({ name: "own", score: 1 })),
  ],
  trials: 2,
  concurrency: 1,
});
console.log(report.status);
await runner.close();
