// Runs a session whose results are 300 MB of text in all, and loads it again. It is started with a small heap.
import { defineAgent, tool } from "@nonoka/core";
import { Runner } from "@nonoka/runtime";
import { sqliteStore } from "@nonoka/store-sqlite";
import { byTurn, calls, scriptedModel } from "@nonoka/testing";

const dump = tool({
  name: "dump",
  description: "Gives a log.",
  execution: { readOnly: true },
  run: (_, { callId }) => callId.padEnd(3_000_000, " line"),
});
const agent = defineAgent({ name: "reader", model: "scripted/demo", tools: [dump], maxTurns: null, maxSteps: null });
const model = scriptedModel(byTurn([...Array(100).fill(calls("dump")), "Done."]));
const runner = new Runner({ providers: [model], checkpoint: sqliteStore({ path: process.argv[2] }) });

const { sessionId } = await runner.runReact(agent, "Read");
console.log((await runner.getSession(sessionId, { messages: {} })).answer);
await runner.close();
