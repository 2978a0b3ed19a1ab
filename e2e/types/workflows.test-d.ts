import { defineAgent, event, type RunContext, schedule, tool, type WorkflowContext, workflow } from "@nonoka/core";
import { type Runner, workflowTool } from "@nonoka/runtime";
import { z } from "zod";
import { exactly } from "./exactly.js";

declare const runner: Runner;

const paid = event("paid", z.object({ cents: z.number(), at: z.iso.date().transform((day) => new Date(day)) }));
const hold = tool({
  name: "hold",
  description: "",
  parameters: z.object({ invoiceId: z.string() }),
  run: async () => ({ id: 1, since: new Date() }),
});
const release = tool({ name: "release", description: "", parameters: z.object({ id: z.number() }), run() {} });
const mail = tool({ name: "mail", description: "", run: (_, ctx: RunContext<{ smtp: string }>) => ctx.deps.smtp });
const writer = defineAgent({ name: "writer", model: "a/b", output: z.object({ letter: z.string() }) });

const chase = workflow({
  name: "chase",
  input: z.object({ invoiceId: z.string(), rounds: z.number().default(1) }),
  async run(w, { invoiceId, rounds }) {
    exactly<number>()(rounds);
    const held = await w.call("hold", hold, { invoiceId }, { undo: ({ id }) => ({ tool: release, args: { id } }) });
    exactly<{ id: number; since: string }>()(held);
    // @ts-expect-error: the tool takes no such argument
    await w.call("bad", hold, { invoice: 7 });
    // @ts-expect-error: nor does the undo's
    await w.call("bad undo", hold, { invoiceId }, { undo: ({ since }) => ({ tool: release, args: { id: since } }) });
    // @ts-expect-error: the workflow has not said that it needs this tool's deps
    await w.call("mail", mail, {});

    exactly<{ letter: string }>()(await w.agent("draft", writer, "Write."));
    exactly<{ at: string }>()(await w.step("step", async () => ({ at: new Date() })));
    exactly<{ cents: number; at: Date }>()(await w.waitFor("sure", paid.for(7)));
    exactly<number[]>()(
      await w.map(
        "all",
        ["a"],
        (id) => id,
        async (w, id) => (await w.call("it", hold, { invoiceId: id })).id,
      ),
    );
    await w.call("args", hold, { invoiceId }, { undo: (_, args) => ({ tool: hold, args }) });
    const either = await w.waitForAny("either", { paid, stop: event("stop", z.string()) });
    if (either.type === "stop") exactly<string>()(either.data);
    const payment = await w.waitFor("payment", paid, { timeout: "3d" });
    exactly<{ cents: number; at: Date } | undefined>()(payment);
    // @ts-expect-error: it goes on with its own input
    if (rounds > 2) return w.continueWith({ invoiceId: 7 });
    if (rounds > 1) return w.continueWith({ invoiceId });
    return { cents: payment?.cents ?? 0, at: new Date() };
  },
});

const result = await runner.runWorkflow(chase, { invoiceId: "7" });
if (result.status === "completed") exactly<{ cents: number; at: string }>()(result.data);
if (result.status === "waiting") exactly<string[]>()(result.events);
const resumed = await runner.resume(chase, "s");
if (resumed.status === "completed") exactly<{ cents: number; at: string }>()(resumed.data);
// @ts-expect-error: the input is needed
await runner.runWorkflow(chase);
await runner.signal("s", paid, { cents: 1, at: "2031-03-04" });
// @ts-expect-error: the sender writes the schema's input
await runner.signal("s", paid, { cents: 1, at: new Date() });

const listed = workflow({ name: "listed", tools: [mail], run: (w) => w.call("mail", mail, {}) });
const both = workflow({
  name: "both",
  tools: [mail],
  async run(w: WorkflowContext<{ smtp: string; db: number }>) {
    await w.start("chase", chase, { invoiceId: "7" });
    // @ts-expect-error: the child's input is checked
    await w.start("bad", chase, {});
    exactly<{ cents: number; at: string }>()(await w.call("inline", workflowTool(chase), { invoiceId: "7" }));
    return w.step("read", ({ deps }) => deps.db);
  },
});
const annotated = workflow({
  name: "annotated",
  input: z.object({ n: z.number() }),
  run: (w: WorkflowContext<{ smtp: string }>, { n }) => w.call(`mail ${n}`, mail, {}),
});
await runner.runWorkflow(workflow({ name: "plain", run() {} }));
await runner.runWorkflow(listed, undefined, { deps: { smtp: "" } });
await runner.runWorkflow(both, undefined, { deps: { smtp: "", db: 1 } });
await runner.runWorkflow(annotated, { n: 1 }, { deps: { smtp: "" } });
// @ts-expect-error: its tool needs deps
await runner.runWorkflow(listed);
// @ts-expect-error: and so does its annotation
await runner.runWorkflow(both, undefined, { deps: { smtp: "" } });
// @ts-expect-error: at a resume too
await runner.resume(annotated, "s");
// @ts-expect-error: an agent needs what its workflow does
await runner.runReact(defineAgent({ name: "a", model: "a/b", tools: [workflowTool(listed)] }), "Go");

const daily = schedule({ name: "daily", cron: "0 8 * * *", workflow: listed });
schedule({ name: "dated", cron: "0 8 * * *", workflow: chase, input: (time) => ({ invoiceId: time.toISOString() }) });
// @ts-expect-error: the workflow needs input
schedule({ name: "none", cron: "0 8 * * *", workflow: chase });
runner.work({ agents: [writer], workflows: [chase, both], schedules: [daily], deps: () => ({ smtp: "", db: 1 }) });
// @ts-expect-error: the deps must do for all of them
runner.work({ workflows: [both], deps: () => ({ smtp: "" }) });
