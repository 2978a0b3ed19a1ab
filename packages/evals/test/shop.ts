import { defineAgent, textOf, tool } from "@nonoka/core";
import { askUser } from "@nonoka/extensions";
import { memoryStore, Runner } from "@nonoka/runtime";
import { calls, fails, scriptedModel } from "@nonoka/testing";
import { z } from "zod";

/** A prompt that is the scripted model's script: a text, or a list of `[tool, args]` calls, for each turn. */
export const script = (...turns) => JSON.stringify(turns);

export function obey({ messages }) {
  const asked = messages.findLastIndex(({ role, source }) => role === "user" && !source);
  const prompt = textOf(messages[asked]);
  if (!prompt.startsWith("[")) return `You said: ${prompt}`;
  const turn = JSON.parse(prompt)[messages.slice(asked).filter(({ role }) => role === "assistant").length];
  if (turn === "OUTAGE") return fails("The key is wrong.", "auth");
  return typeof turn === "string" ? turn.replace("RESULT", textOf(messages.at(-1))) : calls(...turn);
}

/** An agent that does as its prompt says, and the refunds and lookups that have really happened. */
export function shop({
  model: reply = obey,
  other = () => "Unused.",
  agent: settings = {},
  refund: ofRefund = {},
  ...options
} = {}) {
  const ledger = [];
  const lookups = [];
  const tools = [
    tool({
      name: "find",
      description: "Find an order.",
      parameters: z.object({ id: z.number(), page: z.number().optional() }),
      execution: { readOnly: true },
      run: ({ id }) => lookups.push(id) && { id, cents: 6400 },
    }),
    tool({
      name: "refund",
      description: "Refund an order.",
      parameters: z.object({ cents: z.number(), note: z.string().optional() }),
      needsApproval: ({ cents }) => cents > 5000,
      run: ({ cents }, { sessionId, idempotencyKey }) =>
        ledger.push({ cents, sessionId, idempotencyKey }) && `Paid ${cents}.`,
      ...ofRefund,
    }),
    askUser(),
  ];
  const model = scriptedModel(reply);
  const helper = scriptedModel(other, { name: "other" });
  const runner = new Runner({
    providers: [model, helper],
    checkpoint: memoryStore(),
    circuitBreaker: false,
    ...options,
  });
  const agent = defineAgent({ name: "support", model: "scripted/demo", tools, ...settings });
  return { ledger, lookups, tools, model, helper, runner, agent, base: { name: "refunds", runner, agent } };
}

export const always = () => ({ name: "always", score: 1 });
export const trialOf = (report) => report.cases[0].trials[0];
