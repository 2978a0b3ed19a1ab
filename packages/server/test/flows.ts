import { defineAgent, event, tool, workflow } from "@nonoka/core";
import { memoryStore, Runner, workflowTool } from "@nonoka/runtime";
import { byTurn, scriptedModel, testClock } from "@nonoka/testing";
import { expect, onTestFinished } from "vitest";
import { z } from "zod";
import { createServer, serve } from "../src/index.js";
import { byName, clientOf, TOKEN } from "./fixtures.js";

export const eventually = (read) => expect.poll(read, { timeout: 20_000, interval: 20 });

const CALLERS = {
  [TOKEN]: { allOwners: true },
  sam: { name: "sam", roles: ["manager"], tenant: "acme" },
  rival: { name: "sam", roles: ["manager"], tenant: "globex" },
  trusted: { owner: "ann", tenant: "acme", mayDecide: true },
  ann: { owner: "ann", tenant: "acme", agents: ["support"], mayRunPlans: true },
};

export const paid = event("paid", z.object({ cents: z.number() }));

export const chase = workflow({
  name: "chase",
  description: "Chase an invoice.",
  input: z.object({ invoice: z.string() }),
  run: async (w) => (await w.waitFor("payment", paid, { timeout: "3d" }))?.cents ?? 0,
});

/** A server whose agent can run `chase`, start `refund` in the background, and call `pay`, whose approval expires. */
export async function setUpFlows({ replies = ["Hi."], workflows = [], clock = testClock(), ...options } = {}) {
  const [payments, errors] = [[], []];
  const pay = tool({
    name: "pay",
    description: "",
    parameters: z.object({ cents: z.number() }),
    needsApproval: { by: "owner", expiresIn: options.expiresIn ?? "1h" },
    run: ({ cents }, { deps }) => payments.push({ cents, deps }) && "paid",
  });
  const refund = workflow({
    name: "refund",
    run: async (w) => `SECRET ${await w.call("SECRET key", pay, { cents: 900 })}`,
  });
  const tools = [pay, workflowTool(chase), workflowTool(refund, { background: true })];
  const agent = defineAgent({ name: "support", model: "scripted/demo", tools });
  const store = memoryStore();
  const providers = [scriptedModel(byTurn(replies))];
  const runner = new Runner({ providers, checkpoint: store, clock: clock || undefined, onPending: options.onPending });
  const server = createServer({
    ...byName(CALLERS),
    runner,
    agents: [agent],
    workflows: [chase, ...workflows],
    events: [paid],
    recover: { pollMs: 10 },
    logger: { error: (fields, message) => errors.push({ ...fields, message }) },
    ...options,
  });
  const listener = await serve(server, { port: 0 });
  onTestFinished(() => listener.close().then(() => runner.close()));
  const { url } = listener;
  const as = (who: string) => clientOf(url, who);
  return { ...as(TOKEN), as, url, runner, store, clock, agent, pay, refund, payments, errors };
}
