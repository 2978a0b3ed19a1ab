import { type Call, type CallResult, callOf, messageOf, type Recovery, SafetyError } from "@nonoka/core";
import { warn } from "../run/emit.js";
import type { Scope } from "../run/scope.js";
import type { Outcome } from "./attempt.js";
import { told } from "./finish.js";
import { mayHaveActed } from "./gate.js";
import { resultOf } from "./results.js";
import { runContext, type Ticket } from "./ticket.js";

export type Next =
  | { result: CallResult }
  | { retry: string; mayHaveLanded: boolean }
  | { doubt: string; settled: boolean }
  /** Something inside a sub-agent waits. */
  | { paused: true };

const MAY_HAVE_HAPPENED = "Its effect may have happened all the same. Check before you call it again.";

/** Decides what follows an attempt. A tool runs again only where that cannot repeat an effect. */
export function judge(scope: Scope, ticket: Ticket, outcome: Outcome, mayRetry: boolean): Next | Promise<Next> {
  const { call, tool } = ticket;
  switch (outcome.kind) {
    case "returned":
      return { result: resultOf(call.id, outcome.value) };
    case "stopped":
      if (outcome.stop.why.kind === "pause") return { paused: true };
      throw outcome.stop;
    case "transient":
      if (mayRetry) return { retry: outcome.reason, mayHaveLanded: false };
      if (call.mayHaveLanded || hasNestedDoubt(scope, call))
        return resolveDoubt(scope, ticket, outcome.reason, false, false);
      return { result: told("error", `${tool.name} failed, and nothing happened: ${outcome.reason}`) };
    case "threw":
      return judgeError(scope, ticket, outcome.error, outcome.acted && !tool.execution.readOnly);
    case "unknown":
      return judgeUnknown(scope, ticket, outcome, mayRetry);
  }
}

async function judgeError(scope: Scope, ticket: Ticket, error: unknown, acted: boolean): Promise<Next> {
  const { call, tool } = ticket;
  const message = messageOf(error);
  const failed = `${tool.name} failed: ${message}`;
  if (error instanceof SafetyError) return { result: told("error", failed, { reason: "safety", message }) };
  if (call.mayHaveLanded)
    return resolveDoubt(scope, ticket, `An attempt was interrupted, and the next failed: ${message}`, false, false);
  if (!acted) return { result: told("error", failed) };
  if (tool.recover) return resolveDoubt(scope, ticket, message, true, false);
  // A plan has no model to warn, so the warning takes the form of a pause if the step is tried again.
  return {
    result: {
      ...told("error", `${failed}\n${MAY_HAVE_HAPPENED}`),
      unsettled: call.step === undefined ? undefined : true,
    },
  };
}

function judgeUnknown(
  scope: Scope,
  ticket: Ticket,
  { reason, settled }: Extract<Outcome, { kind: "unknown" }>,
  mayRetry: boolean,
): Next | Promise<Next> {
  const { call, tool } = ticket;
  const { readOnly, idempotent } = tool.execution;
  if (readOnly)
    return mayRetry
      ? { retry: reason, mayHaveLanded: false }
      : { result: told("error", `${tool.name} failed: ${reason}`) };
  // One that is pending has used its retries, and is now for a person to decide.
  if (idempotent && mayRetry && !call.pending) return { retry: reason, mayHaveLanded: true };
  return resolveDoubt(scope, ticket, reason, settled && !call.mayHaveLanded, mayRetry);
}

/** Asks `recover`. Its "not done" counts only if the attempt is `settled`: one that is still alive may yet land. */
async function resolveDoubt(
  scope: Scope,
  ticket: Ticket,
  reason: string,
  settled: boolean,
  mayRetry: boolean,
): Promise<Next> {
  const { call, tool } = ticket;
  const recovery = await askRecover(scope, ticket);
  if (recovery?.outcome === "done") return { result: resultOf(call.id, recovery.result) };
  if (recovery?.outcome === "not_done" && settled && !(call.pending && hasNestedDoubt(scope, call))) {
    if (mayRetry) return { retry: reason, mayHaveLanded: false };
    if (!hasNestedDoubt(scope, call))
      return { result: told("error", `${tool.name} failed, and did not take effect: ${reason}`) };
  }
  if (tool.onInDoubt === "report" && call.step === undefined) {
    return { result: told("unknown", `The outcome of ${tool.name} is unknown: ${reason}\n${MAY_HAVE_HAPPENED}`) };
  }
  return { doubt: reason, settled };
}

async function askRecover(scope: Scope, { call, tool, args }: Ticket): Promise<Recovery | undefined> {
  const { recover, timeoutMs = scope.agent.defaultTimeoutMs } = tool;
  if (!recover) return undefined;
  try {
    return await scope.control.within(timeoutMs, async (control) =>
      control.until(recover(args, runContext({ ...scope, control }, call))),
    );
  } catch (error) {
    if (scope.control.aborted) scope.control.check();
    warn(scope, `The recover of ${tool.name} threw, so the outcome stays unknown: ${messageOf(error)}`);
    return undefined;
  }
}

function hasNestedDoubt({ journal }: Scope, call: Call): boolean {
  return (
    call.nested?.some((id) => mayHaveActed(callOf(journal.session, id)) && !callOf(journal.session, id).result) ?? false
  );
}
