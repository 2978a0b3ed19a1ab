// CPU per step on SQLite as a plan grows, and what one slow step does to the others.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { defineAgent, type Plan, type PlanBuilder, plan, ref, tool } from "@nonoka/core";
import { Runner } from "@nonoka/runtime";
import { sqliteStore } from "@nonoka/store-sqlite";
import { z } from "zod";
import { cpuMicroseconds, inScratchFolder, medians } from "./harness.js";

const TOTAL_STEPS = 10_000;
const SLOW_MS = 2000;

const next = tool({
  name: "next",
  description: "",
  parameters: z.object({ n: z.number() }),
  execution: { readOnly: true },
  run: ({ n }) => n + 1,
});
const slow = tool({ name: "slow", description: "", execution: { readOnly: true }, run: () => sleep(SLOW_MS, 0) });
const agent = defineAgent({ name: "bench", tools: [next, slow] });

function grow(shape: "chain" | "fan-out", steps: number): PlanBuilder<Record<string, unknown>> {
  let builder: PlanBuilder<Record<string, unknown>> = plan<Record<string, unknown>>(shape).step("0", next, { n: 0 });
  for (let step = 1; step < steps; step++)
    builder = builder.step(`${step}`, next, { n: ref(`${shape === "chain" ? step - 1 : 0}`) });
  return builder;
}

async function run(runner: Runner, built: Plan): Promise<void> {
  const result = await runner.runPlan(agent, built);
  assert.equal(result.status === "completed" && Object.keys(result.data).length, built.steps.length);
}

await inScratchFolder(async (folder) => {
  const path = join(folder, "sessions.db");
  console.log("| Shape | CPU per step at 1,000 steps, µs | At 10,000 | Ratio |\n|---|--:|--:|--:|");
  for (const shape of ["chain", "fan-out"] as const) {
    const [small = 0, large = 0] = await medians(
      [1000, 10_000].map((steps) => async () => {
        const runner = new Runner({ checkpoint: sqliteStore({ path }) });
        const spent = await cpuMicroseconds(async () => {
          for (let done = 0; done < TOTAL_STEPS; done += steps) await run(runner, grow(shape, steps).build());
          await runner.close();
        });
        rmSync(path);
        return spent / TOTAL_STEPS;
      }),
    );
    console.log(`| ${shape} | ${small.toFixed(0)} | ${large.toFixed(0)} | ${(large / small).toFixed(2)} |`);
  }

  const endedMs = new Map<string, number>();
  const start = performance.now();
  const runner = new Runner({
    checkpoint: sqliteStore({ path }),
    hooks: { onPlanStepEnd: ({ step }) => endedMs.set(step, Math.round(performance.now() - start)) },
  });
  await run(
    runner,
    grow("chain", 1000)
      .step("slow", slow, {})
      .step("after", next, { n: ref("slow") })
      .build(),
  );
  await runner.close();
  console.log(
    `\nBeside a step of ${SLOW_MS} ms, a chain of 1,000 ended at ${endedMs.get("999")} ms, and the slow step's dependant at ${endedMs.get("after")} ms.`,
  );
});
