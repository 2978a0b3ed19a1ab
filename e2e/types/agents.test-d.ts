import {
  defineAgent,
  externalTool,
  type LoopExtension,
  prompt,
  type RunContext,
  ToolRegistry,
  tool,
  toolWith,
} from "@nonoka/core";
import { agentTool, type Runner } from "@nonoka/runtime";
import { z } from "zod";
import { exactly } from "./exactly.js";

declare const runner: Runner;
type Bank = { bank: { refund(cents: number): Date } };
type Mail = { mail: string[] };
declare const bank: Bank["bank"];

// Arguments come from the schema, after its defaults.
const refund = tool({
  name: "refund",
  description: "",
  parameters: z.object({ cents: z.number(), note: z.string().default("") }),
  needsApproval: ({ cents }) => cents > 5000,
  run(args, ctx: RunContext<Bank>) {
    exactly<{ cents: number; note: string }>()(args);
    return { at: ctx.deps.bank.refund(args.cents) };
  },
  recover: async (_, ctx) =>
    ctx.deps.bank ? { outcome: "done", result: { at: new Date() } } : { outcome: "not_done" },
});

const notify = toolWith<Bank & Mail>()({
  name: "notify",
  description: "",
  needsApproval: (_, ctx) => ctx.deps.mail.length > 0,
  async run(_, ctx) {
    exactly<{ at: string }>()(await ctx.callTool(refund, { cents: 1 }));
    // @ts-expect-error: a wrong argument
    await ctx.callTool(refund, { cents: "1" });
  },
});

const plain = tool({
  name: "plain",
  description: "",
  parameters: { type: "object" },
  run: (args) => exactly<Record<string, unknown>>()(args),
});
const hosted = externalTool({ name: "hosted", description: "" });

// An agent needs the deps of all its parts.
const agent = defineAgent({ name: "a", model: "p/m", tools: [plain, refund, notify, hosted, new ToolRegistry()] });
await runner.runReact(agent, "", { deps: { bank, mail: [] } });
// @ts-expect-error: no options
await runner.runReact(agent, "");
// @ts-expect-error: no deps
await runner.resume(agent, "s", { decisions: {} });
// @ts-expect-error: one tool's deps are missing
await runner.runReact(agent, "", { deps: { bank } });
// @ts-expect-error: a wrong type
runner.runReactStream(agent, "", { deps: { bank: 1, mail: [] } });

const parent = defineAgent({ name: "p", tools: [agentTool(agent)], systemPrompt: prompt("Hello, {{ user }}.") });
await runner.runReact(parent, "", { deps: { bank, mail: [], user: "Ann" } });
// @ts-expect-error: the prompt's variable is missing
await runner.runReact(parent, "", { deps: { bank, mail: [] } });
// @ts-expect-error: the child's deps are missing
await runner.runReact(parent, "", { deps: { user: "Ann" } });

declare const audit: LoopExtension<Mail, number>;
const audited = defineAgent({ name: "e", extensions: [audit] });
await runner.runReact(audited, "", { deps: { mail: [] } });
// @ts-expect-error: the extension's deps are missing
await runner.runReact(audited, "");

// An agent that needs none takes no options, and inline callbacks are typed.
const simple = defineAgent({
  name: "s",
  tools: [plain, tool({ name: "inline", description: "", run: () => 1 })],
  extensions: [{ name: "x", beforeFinalAnswer: ({ answer }) => ({ replacementContent: answer.trim() }) }],
  reflection: { evaluate: ({ answer }) => ({ passed: answer.length > 0 }) },
});
const text = await runner.runReact(simple, "");
if (text.status === "completed") exactly<string>()(text.data);
// @ts-expect-error: only a completed run has data
text.data;

const typed = defineAgent({ name: "t", output: z.object({ due: z.string().transform((day) => new Date(day)) }) });
const result = await runner.runReactStream(typed, "").result;
if (result.status === "completed") exactly<{ due: Date }>()(result.data);

const resumed = await runner.resume(typed, "s");
if (resumed.status === "completed" && resumed.paradigm !== "plan") exactly<{ due: Date }>()(resumed.data);
if (resumed.status === "completed" && resumed.paradigm === "plan") exactly<Record<string, unknown>>()(resumed.data);

// An agent needs the deps of those that it hands off to.
const teller = defineAgent({ name: "teller", tools: [refund] });
const reception = defineAgent({ name: "reception", handoffs: () => [teller, defineAgent({ name: "faq" })] });
void runner.send(reception, "s", "Hi", { deps: { bank } });
// @ts-expect-error: the specialist's deps are missing
void runner.send(reception, "s", "Hi");
