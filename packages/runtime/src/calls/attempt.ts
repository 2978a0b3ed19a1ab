import { type Middleware, NonokaError, OutcomeUnknownError } from "@nonoka/core";
import { subAgentOf } from "@nonoka/core/internal";
import type { Slot } from "../control/limiter.js";
import { Stop } from "../control/stop.js";
import { notify } from "../observe/emit.js";
import { isUnsafe, type Outcome, outcomeOfError } from "./outcome.js";
import { callInfo, type PreparedCall } from "./prepared-call.js";
import type { CallScope, Executor } from "./scope.js";

/** One attempt, inside the tool middleware. Throws only if the journal does. */
export function attempt(scope: CallScope, prepared: PreparedCall, slot: Slot): Promise<Outcome> {
  const { hooks, middleware } = scope.env;
  return middleware.tool || hooks.has("onToolStart") ? observed(scope, prepared, slot) : start(scope, prepared, slot);
}

async function observed(scope: CallScope, prepared: PreparedCall, slot: Slot): Promise<Outcome> {
  const number = prepared.call.attempts + 1;
  const { tool: middleware } = scope.env.middleware;
  await notify(scope, "onToolStart", () => ({ ...callInfo(prepared), attempt: number }));
  return middleware ? throughMiddleware(scope, prepared, slot, middleware) : start(scope, prepared, slot);
}

async function throughMiddleware(
  scope: CallScope,
  prepared: PreparedCall,
  slot: Slot,
  middleware: NonNullable<Middleware["tool"]>,
): Promise<Outcome> {
  let started: Promise<Outcome> | undefined;
  let hasReturned = false;
  const next = async (): Promise<unknown> => {
    if (started || hasReturned)
      throw new NonokaError("invalid_argument", "Tool middleware may call next() once, before it returns.");
    started = start(scope, prepared, slot);
    const outcome = await started;
    if (outcome.kind === "returned") return outcome.value;
    throw errorOf(outcome);
  };
  let outer: Outcome;
  try {
    const input = { ...scope.info, call: callInfo(prepared), attempt: prepared.call.attempts + 1 };
    outer = { kind: "returned", value: await scope.control.until(middleware(input, next), scope.env.graceMs) };
  } catch (error) {
    outer = outcomeOfError(error, "other");
  }
  hasReturned = true;
  if (started) return reconcile(await started, outer);
  // Middleware has answered for the tool. The journal still gets the final arguments, with the result.
  if (outer.kind === "returned") stageStart(scope, prepared);
  return outer;
}

/** Middleware may change a result or soften an error, but cannot undo what is known of the effect. */
function reconcile(inner: Outcome, outer: Outcome): Outcome {
  if (inner.kind === "unknown" || inner.kind === "held" || inner.kind === "stopped" || isUnsafe(inner)) return inner;
  if (outer.kind === "stopped") return inner;
  const hasRun = inner.kind === "returned" || inner.kind === "threw";
  if (outer.kind === "returned") return inner.kind === "returned" ? outer : { ...outer, despite: inner };
  if (isUnsafe(outer)) return { ...outer, kind: hasRun ? "threw" : "refused" };
  if (inner.kind !== "returned") return inner;
  return { kind: "returned", value: `The tool ran, but its result was withheld: ${outer.reason}` };
}

function errorOf(outcome: Exclude<Outcome, { kind: "returned" }>): unknown {
  if (outcome.kind === "stopped") return outcome.stop;
  if (outcome.kind === "held") return new Stop({ kind: "pause" });
  return "error" in outcome ? outcome.error : new OutcomeUnknownError(outcome.reason);
}

function start(scope: CallScope, prepared: PreparedCall, slot: Slot): Promise<Outcome> {
  const executor = scope.env.executors[subAgentOf(prepared.tool) ? "subAgent" : "local"];
  const completing = executor.complete?.(prepared);
  if (!completing) return startWith(executor, scope, prepared, slot);
  return completing.then((completed) => startWith(executor, scope, completed, slot));
}

function startWith(executor: Executor, scope: CallScope, prepared: PreparedCall, slot: Slot): Promise<Outcome> {
  const { stop } = scope.control;
  if (stop) return Promise.resolve({ kind: "stopped", stop });
  stageStart(scope, prepared);
  return executor.execute(scope, prepared, slot);
}

function stageStart({ journal, path }: CallScope, { call, tool, text }: PreparedCall): void {
  journal.stage({
    type: "tool_started",
    path,
    callId: call.id,
    tool: call.tool,
    attempt: call.attempts + 1,
    execution: tool.execution,
    arguments: text === call.arguments ? undefined : text,
  });
}
