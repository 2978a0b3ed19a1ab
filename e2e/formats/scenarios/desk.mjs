import { defineAgent, externalTool, receipt, textOf, tool } from "@nonoka/core";
import { agentTool } from "@nonoka/runtime";
import { byTurn, scriptedModel } from "@nonoka/testing";
import { z } from "zod";

const forItem = z.object({ item: z.string() });
const make = (name, run, more) => tool({ name, description: name, parameters: forItem, run, ...more });

function toolsFor(world) {
  const act = ({ item }, ctx) => world.act(item, ctx.idempotencyKey);
  const refund = ({ cents }, ctx) => world.act(`refund of ${cents}`, ctx.idempotencyKey);
  function recover(_, ctx) {
    const result = world.find(ctx.idempotencyKey);
    return result ? { outcome: "done", result } : { outcome: "not_done" };
  }
  async function read({ item }) {
    await world.reach(`reading ${item}`);
    return `${item} `.repeat(60);
  }
  async function order(_, ctx) {
    await ctx.callTool("pay", { item: "deposit" });
    await world.reach("between payments");
    return ctx.callTool("pay", { item: "rent" });
  }
  async function shell(args, ctx) {
    const exitCode = await world.reach("exit code");
    return exitCode ? receipt({ result: "Failed.", exitCode }) : receipt({ result: await act(args, ctx), exitCode: 0 });
  }

  return {
    pay: make("pay", act),
    put: make("put", ({ item }, ctx) => world.act(item, ctx.idempotencyKey, { honourKey: true }), {
      execution: { idempotent: true },
      retry: { maxRetries: 3, initialDelayMs: 20 },
    }),
    book: make("book", act, { recover }),
    refund: make("refund", refund, { parameters: z.object({ cents: z.number() }), needsApproval: true }),
    goodwill: make("goodwill", refund, {
      parameters: z.object({ cents: z.number().default(500) }),
      needsApproval: true,
    }),
    print: externalTool({ name: "print", description: "print", parameters: forItem }),
    read: make("read", read, { execution: { readOnly: true } }),
    order: make("order", order),
    shell: make("shell", shell),
  };
}

/** The agent and the model of a scenario. Neither keeps any state, so any process can go on with a session. */
export function deskFor({ script = [], clerk = [], options }, world) {
  const tools = toolsFor(world);
  const child = defineAgent({ name: "clerk", model: "scripted/clerk", tools: [tools.pay, tools.refund] });
  const agent = defineAgent({
    name: "desk",
    model: "scripted/desk",
    tools: [...Object.values(tools), agentTool(child)],
    ...options?.(tools),
  });

  const model = scriptedModel(async (request) => {
    // An extension's generate() goes into the ledger, so that asking again for a recorded reply shows as a repeat.
    if (textOf(request.messages.at(-1)) === "Write a note.") return (await world.act("note", "generate")).receipt;
    await world.reach("model");
    if (typeof script === "function") return script(request);
    return byTurn([...(request.model.endsWith("clerk") ? clerk : script), "Done."])(request);
  });
  return { agent, model, tools };
}
