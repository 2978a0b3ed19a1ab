// Default settings. A worker runs, since DBOS.launch also recovers workflows and polls in the background.
import assert from "node:assert/strict";
import { z } from "zod";
import { postgresStore, Runner, workflow } from "../nonoka.js";

export async function launch({ url, effect, lastStep }) {
  const chain = workflow({
    name: "chain",
    input: z.object({ steps: z.number() }),
    async run(w, { steps }) {
      let sum = 0;
      for (let i = 1; i <= steps; i++) sum += parseInt(await w.step(`effect ${i}`, () => effect(i)), 10);
      // DBOS runs any interrupted step again. Nonoka has to be told that it may.
      if (lastStep) await w.step("last", lastStep, { idempotent: true });
      return sum;
    },
  });
  const runner = new Runner({ checkpoint: postgresStore({ url }) });
  const worker = runner.work({ workflows: [chain] });
  await worker.idle();

  function dataOf(result) {
    assert.equal(result.status, "completed");
    return result.data;
  }
  return {
    run: async (sessionId, steps) => dataOf(await runner.runWorkflow(chain, { steps }, { sessionId })),
    recovered: async (sessionId) => dataOf(await runner.resume(chain, sessionId)),
  };
}
