// The agent and the workflow of the chaos run, and their store.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { CallFailedError, defineAgent, textOf, tool, workflow } from "@nonoka/core";
import { postgresStore, transactionalTool } from "@nonoka/store-postgres";
import { redisStore } from "@nonoka/store-redis";
import { byTurn, calls, scriptedModel } from "@nonoka/testing";
import { z } from "zod";
import { appendToLedger, readLedger } from "./ledger.mjs";

const parameters = z.object({ step: z.number(), ms: z.number() });

/** Gives a tool's `run`, which takes a while on both sides of its effect. */
function acting(write) {
  return async ({ step, ms }, context) => {
    const effect = randomUUID();
    await sleep(ms);
    await write({ effect, sessionId: context.sessionId, step }, context);
    await sleep(ms);
    return effect;
  };
}

function toolsOnFile(ledger) {
  const run = acting((entry, { idempotencyKey }) => appendToLedger(ledger, { ...entry, idempotencyKey }));
  function recover(_, { idempotencyKey }) {
    const found = readLedger(ledger, `"${idempotencyKey}"`).find(({ effect }) => effect);
    return found ? { outcome: "done", result: found.effect } : { outcome: "not_done" };
  }
  return [
    tool({ name: "charge", description: "", parameters, run }),
    tool({ name: "ship", description: "", parameters, run, recover }),
    tool({ name: "refund", description: "", parameters, run, needsApproval: true }),
  ];
}

function toolsOnTable(url) {
  const run = acting(({ effect, sessionId, step }, { tx }) =>
    tx.query("INSERT INTO ledger VALUES ($1, $2, $3)", [effect, sessionId, step]),
  );
  return ["charge", "ship", "refund"].map((name) =>
    transactionalTool({ url, name, description: "", parameters, run, needsApproval: name === "refund" }),
  );
}

export function shopOf({ url, ledger, transactional, assumeDurable }) {
  const tools = [
    tool({ name: "lookup", description: "", parameters, execution: { readOnly: true }, run: ({ ms }) => sleep(ms) }),
    ...(transactional ? toolsOnTable(url) : toolsOnFile(ledger)),
  ];
  const fulfil = workflow({
    name: "fulfil",
    input: z.array(z.object({ tool: z.string(), ms: z.number(), approved: z.boolean() })),
    tools,
    async run(w, steps) {
      for (const [step, { tool, ms }] of steps.entries()) {
        await w.call(`step ${step}`, tool, { step, ms }).catch((error) => {
          if (!(error instanceof CallFailedError && error.status === "rejected")) throw error;
        });
        await w.sleep(`rest ${step}`, 1 + ms * 20);
      }
    },
  });
  return {
    checkpoint: (url.startsWith("redis") ? redisStore : postgresStore)({ url, assumeDurable }),
    agents: [defineAgent({ name: "shop", model: "scripted/demo", tools })],
    workflows: [fulfil],
  };
}

/** A scripted model. The prompt lists the steps, and it calls one in each turn. */
export const shopModel = scriptedModel((request) => {
  const steps = JSON.parse(textOf(request.messages[0]));
  return byTurn([...steps.map(({ tool, ms }, step) => calls(tool, { step, ms })), "Done."])(request);
});
