import { defineAgent, externalTool, OutcomeUnknownError, TransientError, tool } from "@nonoka/core";
import { agentTool } from "@nonoka/runtime";

const make = (name, run, more) => tool({ name, description: name, parameters: { type: "object" }, run, ...more });

/** The agent whose session is stored in format-1.db. The sessions in fixtures/ have theirs in scenarios/. */
export function storedAgent(effects) {
  const pay = make("pay", ({ cents }) => effects.push(cents) && { paid: cents }, { needsApproval: true });
  const tools = [
    make("read", ({ page }) => `page ${page} `.repeat(150), { execution: { readOnly: true } }),
    make("busy", () => Promise.reject(new TransientError("Busy.")), { retry: { maxRetries: 1, initialDelayMs: 0 } }),
    make("lost", () => Promise.reject(new OutcomeUnknownError("The line dropped."))),
    make("order", (_, ctx) => ctx.callTool("read", { page: 0 })),
    externalTool({ name: "test", description: "test" }),
    agentTool(defineAgent({ name: "clerk", model: "scripted/clerk", tools: [pay] })),
  ];
  const title = { name: "title", afterRun: async (ctx) => ({ details: await ctx.generate({ prompt: "A title?" }) }) };
  return defineAgent({
    name: "desk",
    model: "scripted/desk",
    tools,
    extensions: [title],
    defaultRetry: { initialDelayMs: 0 },
    runtimeLimits: { maxContextTokens: 1500 },
  });
}
