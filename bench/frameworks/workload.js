import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";

export const INSTRUCTIONS = "Call the tool until you are done.";
export const PROMPT = "Go.";
export const TOOL = {
  name: "work",
  description: "Does one unit of work.",
  schema: z.object({ i: z.number().int(), note: z.string() }),
};

let serial = 0;
/** A distinct, flat 1 KB string that starts with the call's index. */
export const payload = (i) => Buffer.alloc(1024, `${i}:${serial++} lorem ipsum `).toString("latin1");

/**
 * The scripted model keeps no state and no prompt. The adapter gives it the last tool result in
 * the prompt, and a function that counts the prompt's tool results. That is called once, for the
 * answer, which so proves that the whole history reached the model.
 */
export function scriptedModel({ turns, batch = 1, latencyMs = 0 }) {
  return async (lastResult, countResults) => {
    if (latencyMs) await sleep(latencyMs);
    const done = lastResult === undefined ? 0 : parseInt(lastResult, 10);
    if (Number.isNaN(done)) throw new Error(`unexpected tool result: ${String(lastResult).slice(0, 200)}`);
    if (done > (turns - 1) * batch) return { calls: [], text: `done ${countResults()}` };
    const calls = [];
    for (let i = done + 1; i <= done + batch; i++)
      calls.push({ id: `call_${i}`, json: JSON.stringify({ i, note: "next" }) });
    return { calls };
  };
}
