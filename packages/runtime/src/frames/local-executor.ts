import type { Awaitable, Capability } from "@nonoka/core";
import { blockersBelow, type Call } from "@nonoka/core/internal";
import { stageRetrying } from "../calls/execute.js";
import { isUnsafe, type Outcome, outcomeOfError } from "../calls/outcome.js";
import { invokeTool, type PreparedCall, runContext, timeoutOf } from "../calls/prepared-call.js";
import type { CallScope, Executor } from "../calls/scope.js";
import type { Control } from "../control/control.js";
import { Limiter, type Slot } from "../control/limiter.js";
import { Stop } from "../control/stop.js";
import { thisHolder } from "../journal/holder.js";
import { settleAbandonedCalls } from "./abandoned-calls.js";
import { Caller } from "./caller.js";
import { Frame } from "./frame.js";

/** Runs a tool's own code, in this process. It is not `async`, which would keep its variables in memory meanwhile. */
export const localExecutor: Executor = {
  // The last thing before the tool: this commit also finds out about a cancel or a lost lease.
  execute: (scope, prepared, slot) =>
    scope.journal.commit(!prepared.tool.execution.readOnly).then(() => begin(scope, prepared, slot)),
};

function begin(scope: CallScope, prepared: PreparedCall, slot: Slot): Awaitable<Outcome> {
  const { journal, control } = scope;
  const { call } = prepared;
  if (control.aborted && control.stop && call.state.status === "running") {
    const facts = { effect: call.state.effectBefore, inFlight: call.inFlight };
    stageRetrying(journal, call, { reason: "The run stopped before the tool was called." }, facts);
    return { kind: "stopped", stop: control.stop };
  }
  const timeoutMs = timeoutOf(scope, prepared);
  if (timeoutMs === undefined) return invoke(scope, prepared, slot, control, Infinity);
  return control.within(timeoutMs, (inner) => invoke({ ...scope, control: inner }, prepared, slot, control, timeoutMs));
}

async function invoke(
  scope: CallScope,
  prepared: PreparedCall,
  slot: Slot,
  outer: Control,
  timeoutMs: number,
): Promise<Outcome> {
  const { control, env } = scope;
  const { call, tool } = prepared;
  // Most tools make no calls, and need no frame.
  let nested = call.frame && nestedCalls(scope, call, slot);
  let isOver = false;
  const callTool = (other: string | Capability, otherArgs?: unknown): Promise<unknown> => {
    nested ??= nestedCalls(scope, call, slot);
    if (isOver) void nested.caller.close();
    return nested.caller.callTool(other, otherArgs);
  };

  let outcome: Outcome;
  try {
    // A read has nothing to report that is worth holding a stop up for.
    const graceMs = tool.execution.readOnly ? 0 : Math.min(env.graceMs, timeoutMs);
    const value = await control.until(invokeTool(scope, prepared, runContext(scope, call, callTool)), graceMs);
    outcome = { kind: "returned", value };
  } catch (error) {
    // A stop that is not this run's has come through work that it shares with another.
    const isForeign = error instanceof Stop && !control.stop;
    outcome = isForeign ? { kind: "threw", reason: error.message, error } : outcomeOfError(error, "tool");
  }
  isOver = true;
  const nestedStop = nested && (await nested.caller.close());
  if (isUnsafe(outcome)) return outcome;

  // What a tool throws once we have aborted it proves nothing: its request may be on its way still.
  const { stop, aborted } = control;
  if (aborted && stop && (outcome.kind !== "returned" || nestedStop)) {
    if (stop.why.kind !== "timeout" || outer.aborted) return { kind: "stopped", stop };
    return { kind: "unknown", reason: `It timed out after ${timeoutMs} ms.`, inFlight: thisHolder() };
  }
  // A tool cannot make a stop or a wait go away by catching it.
  if (nestedStop) return nestedStop.why.kind === "pause" ? held(scope, call) : { kind: "stopped", stop: nestedStop };
  const mayRunAgain = outcome.kind === "transient" || outcome.kind === "unknown" || outcome.kind === "stopped";
  return nested && !mayRunAgain && settleAbandonedCalls(nested.frame) ? held(scope, call) : outcome;
}

function nestedCalls(scope: CallScope, call: Call, slot: Slot): { frame: Frame; caller: Caller } {
  const origin = { type: "code", parent: call.id } as const;
  // A tool that runs alone stays alone, and its calls have only each other for company.
  const frame = new Frame(
    slot.isAlone ? { ...scope, limiter: new Limiter(scope.agent.maxConcurrency) } : scope,
    origin,
  );
  return { frame, caller: new Caller(frame, origin, { slot: slot.isAlone ? undefined : slot }) };
}

function held({ journal }: CallScope, call: Call): Outcome {
  const tools = [...new Set(blockersBelow(journal.session, call).map(({ tool }) => tool))].join(", ");
  return {
    kind: "held",
    reason: `It stopped to wait for ${tools}, and can go on only by running again from its start.`,
  };
}
