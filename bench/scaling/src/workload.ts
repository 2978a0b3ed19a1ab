import assert from "node:assert/strict";
import { type CheckpointStore, defineAgent, type ModelProvider, type RuntimeLimits, textOf, tool } from "@nonoka/core";
import { Runner } from "@nonoka/runtime";
import { calls, says } from "@nonoka/testing";
import { z } from "zod";

export const work = tool({
  name: "work",
  description: "Does one unit of work.",
  parameters: z.object({ i: z.number() }),
  execution: { readOnly: true },
  run: ({ i }) => `${i} `.padEnd(1024, "lorem ipsum "),
});

/** Runs sessions of one-tool turns with 1 KB results, on a scripted model that keeps nothing. */
export async function runTurns(
  checkpoint: CheckpointStore,
  sessions: number,
  turns: number,
  runtimeLimits: RuntimeLimits = {},
): Promise<Runner> {
  const scripted: ModelProvider = {
    name: "scripted",
    async generate({ messages }) {
      const done = Number.parseInt(textOf(messages.at(-1) ?? { content: "" }), 10);
      return done < turns ? calls("work", { i: done + 1 }) : says(`${done}`);
    },
  };
  const agent = defineAgent({
    name: "bench",
    model: "scripted/model",
    tools: [work],
    maxTurns: null,
    maxSteps: null,
    runtimeLimits,
  });
  const runner = new Runner({ providers: [scripted], checkpoint });
  for (let session = 0; session < sessions; session++) {
    const result = await runner.runReact(agent, "0");
    assert.equal(result.status === "completed" && result.data, `${turns}`);
  }
  return runner;
}
