import {
  type Capability,
  type Middleware,
  NonokaError,
  OutcomeUnknownError,
  SafetyError,
  TransientError,
} from "@nonoka/core";
import { type Call, messageOf } from "@nonoka/core/internal";
import type { Control } from "../run/control.js";
import { notify } from "../run/emit.js";
import type { Scope } from "../run/scope.js";
import { Stop } from "../run/stop.js";
import { Caller } from "./caller.js";
import { callInfo, runContext, type Ticket } from "./ticket.js";

/** How one attempt ended. */
export type Outcome =
  | { kind: "returned"; value: unknown }
  | { kind: "transient"; reason: string; retryAfterMs: number | undefined }
  /** `acted`: the tool itself threw, so it may have done part of its work. */
  | { kind: "threw"; error: unknown; acted: boolean }
  /** `isOver`: the attempt has ended by itself, and can no longer land. `isInherited`: it is from before this resume. */
  | { kind: "unknown"; reason: string; isOver: boolean; isInherited?: true }
  | { kind: "stopped"; stop: Stop };

/** A capability that keeps its own progress in the journal. After a crash it is entered again, and is never in doubt. */
export interface Reentrant extends Capability {
  /** Resolves to the result, or throws a `Stop`. */
  readonly enter: (scope: Scope, call: Call, args: unknown) => Promise<unknown>;
}

export function isReentrant(tool: Capability): tool is Reentrant {
  return "enter" in tool;
}

/** One attempt, inside the tool middleware. Throws only if the journal does. */
export function attempt(scope: Scope, ticket: Ticket): Promise<Outcome> {
  const number = ticket.call.attempts + 1;
  const { tool: middleware } = scope.env.middleware;
  const go = (): Promise<Outcome> =>
    middleware ? throughMiddleware(scope, ticket, middleware, number) : markAndInvoke(scope, ticket);
  return notify(scope, "onToolStart", () => ({ ...callInfo(ticket), attempt: number }))?.then(go) ?? go();
}

async function throughMiddleware(
  scope: Scope,
  ticket: Ticket,
  middleware: NonNullable<Middleware["tool"]>,
  number: number,
): Promise<Outcome> {
  let invoked: Promise<Outcome> | undefined;
  let hasReturned = false;
  const next = async (): Promise<unknown> => {
    if (invoked || hasReturned)
      throw new NonokaError("invalid_argument", "Tool middleware may call next() once, before it returns.");
    invoked = markAndInvoke(scope, ticket);
    const outcome = await invoked;
    if (outcome.kind === "returned") return outcome.value;
    throw errorOf(outcome);
  };
  let outer: Outcome;
  try {
    const input = { ...scope.info, call: callInfo(ticket), attempt: number };
    outer = { kind: "returned", value: await scope.control.until(middleware(input, next), scope.env.graceMs) };
  } catch (error) {
    outer = outcomeOf(error, false);
  }
  hasReturned = true;
  if (invoked) return reconcile(await invoked, outer);
  // Middleware has answered for the tool. The journal still gets the final arguments, with the result.
  if (outer.kind === "returned") stageMarker(scope, ticket);
  return outer;
}

/** Middleware may change a result or soften an error, but cannot undo what is known of the effect. */
function reconcile(inner: Outcome, outer: Outcome): Outcome {
  if (inner.kind === "unknown" || inner.kind === "stopped") return inner;
  if (isSafetyStop(inner)) return inner;
  if (outer.kind === "returned") return outer;
  const error = errorOf(outer);
  if (error instanceof SafetyError) return { kind: "threw", error, acted: inner.kind !== "transient" };
  if (inner.kind !== "returned" || outer.kind === "stopped") return inner;
  return { kind: "returned", value: `The tool ran, but its result was withheld: ${messageOf(error)}` };
}

/** The marker is the last thing before the tool: its commit also finds out about a cancel or a lost lease. */
async function markAndInvoke(scope: Scope, ticket: Ticket): Promise<Outcome> {
  const { journal, control, path, agent } = scope;
  const { call, tool, args } = ticket;
  if (control.stop) return { kind: "stopped", stop: control.stop };
  stageMarker(scope, ticket);
  if (isReentrant(tool))
    return tool.enter(scope, call, args).then(
      (value) => ({ kind: "returned", value }),
      (error) => outcomeOf(error, false),
    );

  await journal.commit(!tool.execution.readOnly);
  if (control.aborted && control.stop) {
    journal.stage({
      type: "tool_retrying",
      path,
      callId: call.id,
      tool: call.tool,
      reason: "The run stopped before the tool was called.",
    });
    return { kind: "stopped", stop: control.stop };
  }
  const timeoutMs = tool.timeoutMs ?? agent.defaultTimeoutMs;
  if (timeoutMs === undefined) return invoke(scope, ticket, control, Infinity);
  return control.within(timeoutMs, (inner) => invoke({ ...scope, control: inner }, ticket, control, timeoutMs));
}

function stageMarker({ journal, path }: Scope, { call, tool, text }: Ticket): void {
  const rewritten = text === call.arguments ? undefined : text;
  journal.stage({
    type: "tool_started",
    path,
    callId: call.id,
    tool: call.tool,
    attempt: call.attempts + 1,
    execution: tool.execution,
    arguments: rewritten,
  });
}

async function invoke(scope: Scope, { call, tool, args }: Ticket, outer: Control, timeoutMs: number): Promise<Outcome> {
  const { control, env } = scope;
  const caller = new Caller(scope, { parent: call });
  let outcome: Outcome;
  try {
    // A read has nothing to report that is worth holding a stop up for.
    const graceMs = tool.execution.readOnly ? 0 : Math.min(env.graceMs, timeoutMs);
    outcome = {
      kind: "returned",
      value: await control.until(tool.invoke(args, runContext(scope, call, caller)), graceMs),
    };
  } catch (error) {
    // A stop that is not this run's has come through work that it shares with another.
    outcome = error instanceof Stop && !control.stop ? { kind: "threw", error, acted: true } : outcomeOf(error, true);
  }
  await caller.close()?.catch(() => {});

  // What a tool throws once we have aborted it proves nothing: its request may be on its way still.
  const { stop, aborted } = control;
  if (!aborted || !stop || outcome.kind === "returned" || isSafetyStop(outcome)) return outcome;
  if (stop.why.kind !== "timeout" || outer.aborted) return { kind: "stopped", stop };
  return { kind: "unknown", reason: `It timed out after ${timeoutMs} ms.`, isOver: false };
}

export function isSafetyStop(outcome: Outcome): boolean {
  return outcome.kind === "threw" && outcome.error instanceof SafetyError;
}

function outcomeOf(error: unknown, acted: boolean): Outcome {
  if (error instanceof Stop) return { kind: "stopped", stop: error };
  if (error instanceof TransientError)
    return { kind: "transient", reason: error.message, retryAfterMs: error.retryAfterMs };
  if (error instanceof OutcomeUnknownError) return { kind: "unknown", reason: error.message, isOver: true };
  return { kind: "threw", error, acted };
}

function errorOf(outcome: Exclude<Outcome, { kind: "returned" }>): unknown {
  if (outcome.kind === "threw") return outcome.error;
  if (outcome.kind === "stopped") return outcome.stop;
  return outcome.kind === "transient" ? new TransientError(outcome.reason) : new OutcomeUnknownError(outcome.reason);
}
