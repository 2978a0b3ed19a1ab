import { defineAgent, type PlanBuilder, plan, type RunContext, ref, tool, toolResponse } from "@nonoka/core";
import type { Runner } from "@nonoka/runtime";
import { z } from "zod";
import { exactly } from "./exactly.js";

declare const runner: Runner;

const list = tool({
  name: "list",
  description: "",
  run: async () =>
    toolResponse({ data: { users: [{ id: 1, name: "Ann", since: new Date(), tags: ["a"] }], "a.b": true } }),
});
const greet = tool({
  name: "greet",
  description: "",
  parameters: z.object({ id: z.number(), to: z.array(z.string()).optional(), loud: z.boolean().optional() }),
  run: (_, ctx: RunContext<{ greeting: string }>) => ctx.deps.greeting,
});
const anything = tool({ name: "anything", description: "", run: (): unknown => 1 });

const start = plan("Greet").step("a", list, {}).step("u", anything, {});

const built = start
  .step("b", greet, { id: ref("a", "users[0].id"), to: [ref("a", "users[0].since"), "Bob"], loud: ref("a", '["a.b"]') })
  .step("c", greet, { id: ref("u", "not.known[0]"), to: ref("a", "users[0].tags") }, { onError: "skip" })
  .step("d", greet, { id: ref("a", "users.length") }, { dependsOn: ["c"] })
  .build();

// @ts-expect-error: an unknown step in a ref
start.step("b", greet, { id: ref("z", "users[0].id") });
// @ts-expect-error: an unknown step, even where any argument would do
start.step("b", anything, { deep: [{ id: ref("z") }] });
// @ts-expect-error: an unknown step in dependsOn
start.step("b", greet, { id: 1 }, { dependsOn: ["z"] });
// @ts-expect-error: a wrong path
start.step("b", greet, { id: ref("a", "users[0].idd") });
// @ts-expect-error: a path that forgets the index
start.step("b", anything, { id: ref("a", "users.id") });
// @ts-expect-error: a ref of the wrong type
start.step("b", greet, { id: ref("a", "users[0].name") });
// @ts-expect-error: a value of the wrong type
start.step("b", greet, { id: "1" });
// @ts-expect-error: a misspelt optional argument
start.step("b", greet, { id: 1, lound: true });
// @ts-expect-error: a missing argument
start.step("b", greet, {});

const agent = defineAgent({ name: "p", tools: [list, greet, anything] });
const result = await runner.runPlan(agent, built, { deps: { greeting: "Hi" } });
if (result.status === "completed") {
  exactly<string>()(result.data.a.users[0].since);
  exactly<string>()(result.data.b);
  // A step that may be skipped, and one that depends on it.
  exactly<string | undefined>()(result.data.c);
  exactly<string | undefined>()(result.data.d);
}
// @ts-expect-error: missing deps
await runner.runPlan(agent, built);

let growing: PlanBuilder<Record<string, unknown>> = plan("Loop");
for (const id of [1, 2]) growing = growing.step(`s${id}`, greet, { id: ref(`s${id - 1}`) });

const book = tool({ name: "book", description: "", parameters: z.object({ at: z.date(), id: z.bigint() }), run() {} });
start.step("b", book, { at: ref("a", "users[0].since"), id: "7" });
// @ts-expect-error A plan is JSON.
start.step("b", book, { at: new Date(), id: "7" });
