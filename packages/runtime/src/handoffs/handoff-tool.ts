import { type Agent, type Capability, RefusedError, tool } from "@nonoka/core";
import { batchOf, type Call, handoffToolName, resultOf } from "@nonoka/core/internal";
import { SCOPED_RUN, type ScopedRun } from "../calls/prepared-call.js";
import type { CallScope } from "../calls/scope.js";

/** Under this key, a tool holds the name of the agent that it hands the conversation to. */
const HANDOFF = Symbol.for("nonoka.handoff");

/** An ordinary call, so hooks and approval rules apply to it. The loop makes the handoff once it has succeeded. */
export function handoffTool({ name, description }: Agent): Capability {
  const declared = tool({
    name: handoffToolName(name),
    description:
      `Hand the conversation to the ${name} agent, who sees all of it and answers from then on. ${description ?? ""}`.trim(),
    execution: { readOnly: true, exclusive: true },
    run() {
      throw new Error(`Only a Runner can hand off to "${name}".`);
    },
  });
  const run: ScopedRun = (_, scope, { call }) => {
    if (call.origin.type !== "model") throw new RefusedError("Only the model can hand the conversation off.");
    const batch = batchOf(scope.journal.session, scope.thread.run);
    const earlier = handoffIn(scope, batch);
    if (earlier) throw new RefusedError(`The conversation has already been handed to ${earlier.to}.`);
    return `The conversation goes to ${name}, once the other calls of this reply have run.`;
  };
  return Object.freeze({ ...declared, [SCOPED_RUN]: run, [HANDOFF]: name });
}

/** The first of a reply's calls that is a handoff, and has succeeded. */
export function handoffIn({ toolset }: CallScope, batch: readonly Call[]): { call: Call; to: string } | undefined {
  for (const call of batch) {
    const to = Reflect.get(toolset.byName.get(call.tool) ?? {}, HANDOFF) as string | undefined;
    if (to !== undefined && resultOf(call)?.status === "ok") return { call, to };
  }
  return undefined;
}
