// The agent of the chaos run. Its effects go to a file outside Redis, which takes a second effect as readily as a first.
import { randomUUID } from "node:crypto";
import { appendFileSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { defineAgent, textOf, tool } from "@nonoka/core";
import { byTurn, calls, scriptedModel } from "@nonoka/testing";
import { z } from "zod";

/** The line break comes first, so that a line cut short by a kill cannot spoil the next. */
export function appendToLedger(ledger, entry) {
  appendFileSync(ledger, `\n${JSON.stringify(entry)};`);
}

export function readLedger(ledger, containing = "") {
  const lines = readFileSync(ledger, "utf8").split("\n");
  return lines
    .filter((line) => line.endsWith("};") && line.includes(containing))
    .map((line) => JSON.parse(line.slice(0, -1)));
}

const parameters = z.object({ step: z.number(), ms: z.number() });

async function act({ step, ms }, { deps, sessionId, idempotencyKey }) {
  const effect = randomUUID();
  await sleep(ms);
  appendToLedger(deps.ledger, { effect, sessionId, step, idempotencyKey });
  await sleep(ms);
  return effect;
}

function recover(_, { deps, idempotencyKey }) {
  const found = readLedger(deps.ledger, `"${idempotencyKey}"`).find(({ effect }) => effect);
  return found ? { outcome: "done", result: found.effect } : { outcome: "not_done" };
}

export const shopAgent = defineAgent({
  name: "shop",
  model: "scripted/demo",
  tools: [
    tool({ name: "lookup", description: "", parameters, execution: { readOnly: true }, run: ({ ms }) => sleep(ms) }),
    tool({ name: "charge", description: "", parameters, run: act }),
    tool({ name: "ship", description: "", parameters, run: act, recover }),
    tool({ name: "refund", description: "", parameters, run: act, needsApproval: true }),
  ],
});

/** A scripted model. The prompt lists the steps, and it calls one in each turn. */
export const shopModel = scriptedModel((request) => {
  const steps = JSON.parse(textOf(request.messages[0]));
  return byTurn([...steps.map(({ tool, ms }, step) => calls(tool, { step, ms })), "Done."])(request);
});
