// What a workflow costs: a step beside a turn, a long run's resume, and a map whose events come one by one.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { type CheckpointStore, event, workflow } from "@nonoka/core";
import { memoryStore, Runner } from "@nonoka/runtime";
import { sqliteStore } from "@nonoka/store-sqlite";
import { z } from "zod";
import { cpuMicroseconds, inScratchFolder, medians } from "./harness.js";
import { runTurns, work } from "./workload.js";

const TOTAL_STEPS = 100_000;
const TOTAL_TURNS = 20_000;
const ROUNDS = 3;

const go = event("go", z.object({}));
const size = z.object({ count: z.number(), waits: z.boolean().default(false) });

/** The same tool as the turns call, with the same result of 1 KB. */
const chain = workflow({
  name: "chain",
  input: size,
  async run(w, { count, waits }) {
    for (let i = 0; i < count; i++) await w.call(`work ${i}`, work, { i });
    if (waits) await w.waitFor("go", go);
    return count;
  },
});

const fanOut = workflow({
  name: "fan-out",
  input: size,
  async run(w, { count }) {
    const items = Array.from({ length: count }, (_, i) => i);
    const results = await w.map("items", items, String, async (w, i) => {
      await w.waitFor("go", go.for(i), { timeout: "3d" });
      return w.step("note", () => i, { readOnly: true });
    });
    return results.length;
  },
});

function cells(values: readonly number[], digits = 0): string {
  return values.map((value) => value.toFixed(digits)).join(" | ");
}

await inScratchFolder(async (folder) => {
  const path = join(folder, "sessions.db");
  const stores: Record<string, () => CheckpointStore> = { memoryStore, SQLite: () => sqliteStore({ path }) };
  async function cpuOf(task: () => Promise<Runner>, per: number): Promise<number> {
    const spent = await cpuMicroseconds(async () => (await task()).close());
    rmSync(path, { force: true });
    return spent / per;
  }

  console.log(
    "| Store | CPU per turn, µs | Per step, of 1,000 | Per step, of 100,000 | Step to turn | 100,000 to 1,000 |",
  );
  console.log("|---|--:|--:|--:|--:|--:|");
  for (const [name, open] of Object.entries(stores)) {
    const steps = (count: number) => (): Promise<number> =>
      cpuOf(async () => {
        const runner = new Runner({ checkpoint: open() });
        for (let done = 0; done < TOTAL_STEPS; done += count)
          assert.equal((await runner.runWorkflow(chain, { count })).status, "completed");
        return runner;
      }, TOTAL_STEPS);
    const turns = (): Promise<number> => cpuOf(() => runTurns(open(), TOTAL_TURNS / 1000, 1000), TOTAL_TURNS);
    const [turn = 0, short = 0, long = 0] = await medians([turns, steps(1000), steps(TOTAL_STEPS)], ROUNDS);
    console.log(`| ${name} | ${cells([turn, short, long])} | ${cells([short / turn, long / short], 2)} |`);
  }

  async function resumeCpu(): Promise<number> {
    const first = new Runner({ checkpoint: sqliteStore({ path }) });
    await first.runWorkflow(chain, { count: 10_000, waits: true }, { sessionId: "long" });
    await first.signal("long", go, {});
    await first.close();
    return cpuOf(async () => {
      const runner = new Runner({ checkpoint: sqliteStore({ path }) });
      assert.equal((await runner.resume(chain, "long")).status, "completed");
      return runner;
    }, 1000);
  }
  const [resumeMs = 0] = await medians([resumeCpu]);
  console.log(`\nResuming 10,000 steps in a new Runner, on SQLite: ${resumeMs.toFixed(0)} ms of CPU.\n`);

  const eventCpu = (count: number) => (): Promise<number> =>
    cpuOf(async () => {
      const runner = new Runner({ checkpoint: sqliteStore({ path }) });
      let result = await runner.runWorkflow(fanOut, { count }, { sessionId: "map" });
      for (let at = 0; at < count; at++) {
        // A prime stride, so that the events come in no order.
        await runner.signal("map", go.for((at * 7919) % count), {});
        result = await runner.resume(fanOut, "map");
      }
      assert.equal(result.status === "completed" && result.data, count);
      return runner;
    }, count);
  const [few = 0, many = 0] = await medians([eventCpu(1000), eventCpu(10_000)], 1);
  console.log("| CPU per item and its event, µs, of 1,000 | Of 10,000 | Ratio |\n|--:|--:|--:|");
  console.log(`| ${cells([few, many])} | ${(many / few).toFixed(2)} |`);
});
