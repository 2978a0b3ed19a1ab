import { type CallResult, type Recovery, SafetyError } from "@nonoka/core";
import { messageOf, nestedDoubts } from "@nonoka/core/internal";
import { warn } from "../run/emit.js";
import type { Scope } from "../run/scope.js";
import { isSafetyStop, type Outcome } from "./attempt.js";
import { told } from "./finish.js";
import { resultOf } from "./results.js";
import { reparsed, runContext, type Ticket } from "./ticket.js";

export type Next =
  | { result: CallResult }
  | { retry: string; mayHaveLanded: boolean }
  | { doubt: Doubt }
  /** Something below it waits, or has to: a nested call, or one of a sub-agent's. */
  | { waitsBelow: true };

/** `isOver`: no attempt can still land, which is what lets `recover`'s "not done" count. */
type Doubt = { reason: string; isOver: boolean };

const MAY_HAVE_HAPPENED = "Its effect may have happened all the same. Check before you call it again.";

/** Decides what follows an attempt. A tool runs again only where that cannot repeat an effect. */
export function judge(scope: Scope, ticket: Ticket, attempted: Outcome, mayRetry: boolean): Next | Promise<Next> {
  const { call, tool } = ticket;
  const doubts =
    call.nested && attempted.kind !== "stopped" && !isSafetyStop(attempted)
      ? nestedDoubts(scope.journal.session, call)
      : [];
  const isInherited = attempted.kind === "unknown" && attempted.isInherited;
  // A tool cannot make a call in doubt go away by catching its error.
  if (!isInherited && doubts.some(({ pending }) => pending)) return { waitsBelow: true };
  const outcome: Outcome =
    doubts.length > 0 && attempted.kind !== "unknown"
      ? { kind: "unknown", reason: "A call that it made is in doubt.", isOver: true }
      : attempted;
  switch (outcome.kind) {
    case "returned":
      return { result: resultOf(call.id, outcome.value) };
    case "stopped":
      if (outcome.stop.why.kind === "pause") return { waitsBelow: true };
      throw outcome.stop;
    case "transient":
      if (mayRetry) return { retry: outcome.reason, mayHaveLanded: false };
      if (call.mayHaveLanded) return settle(scope, ticket, { reason: outcome.reason, isOver: false }, mayRetry);
      return {
        result: told("error", `${tool.name} failed${call.effects ? "" : ", and nothing happened"}: ${outcome.reason}`),
      };
    case "threw":
      return judgeError(scope, ticket, outcome.error, outcome.acted && !tool.execution.readOnly);
    case "unknown":
      return judgeUnknown(scope, ticket, outcome, mayRetry);
  }
}

function judgeError(scope: Scope, ticket: Ticket, error: unknown, acted: boolean): Next | Promise<Next> {
  const { call, tool } = ticket;
  const message = messageOf(error);
  const failed = `${tool.name} failed: ${message}`;
  const mayHaveActed = acted || call.mayHaveLanded || undefined;
  if (error instanceof SafetyError)
    return {
      result: {
        ...told("error", failed, { reason: "safety", message }),
        mayHaveActed,
        pausesRepeat: call.mayHaveLanded,
      },
    };
  if (call.mayHaveLanded)
    return settle(
      scope,
      ticket,
      { reason: `An attempt was interrupted, and the next failed: ${message}`, isOver: false },
      false,
    );
  if (!acted) return { result: told("error", failed) };
  if (tool.recover) return settle(scope, ticket, { reason: message, isOver: true }, false);
  return { result: { ...told("error", `${failed}\n${MAY_HAVE_HAPPENED}`), mayHaveActed } };
}

function judgeUnknown(
  scope: Scope,
  ticket: Ticket,
  { reason, isOver }: Doubt,
  mayRetry: boolean,
): Next | Promise<Next> {
  const { call, tool } = ticket;
  // The attempt may be from before a deploy, and a promise that the tool makes today says nothing of it.
  const isIdempotent = call.execution?.idempotent && tool.execution.idempotent;
  if (call.execution?.readOnly)
    return mayRetry
      ? { retry: reason, mayHaveLanded: false }
      : { result: told("error", `${tool.name} failed: ${reason}`) };
  // One that is pending has used its retries, and is now for a person to decide.
  if (isIdempotent && mayRetry && !call.pending) return { retry: reason, mayHaveLanded: true };
  return settle(scope, ticket, { reason, isOver: isOver && !call.mayHaveLanded }, mayRetry);
}

/** Asks `recover`, and failing that a person. */
async function settle(scope: Scope, ticket: Ticket, doubt: Doubt, mayRetry: boolean): Promise<Next> {
  const { call, tool } = ticket;
  const { reason, isOver } = doubt;
  const recovery = await askRecover(scope, ticket);
  const isNotDone = recovery?.outcome === "not_done" && isOver;
  // `recover` speaks for the tool's own effect. A call that it made guards itself when the tool runs again.
  if (isNotDone && mayRetry) return { retry: reason, mayHaveLanded: false };
  if (nestedDoubts(scope.journal.session, call).length > 0) return { waitsBelow: true };
  if (recovery?.outcome === "done") return { result: resultOf(call.id, recovery.result) };
  if (isNotDone) return { result: told("error", `${tool.name} failed, and did not take effect: ${reason}`) };

  const hasModel = call.step === undefined && call.helper === undefined && call.parent === undefined;
  if (tool.onInDoubt !== "report" || !hasModel) return { doubt };
  return { result: told("unknown", `The outcome of ${tool.name} is unknown: ${reason}\n${MAY_HAVE_HAPPENED}`) };
}

async function askRecover(scope: Scope, ticket: Ticket): Promise<Recovery | undefined> {
  const { call, tool } = ticket;
  const { recover, timeoutMs = scope.agent.defaultTimeoutMs } = tool;
  if (!recover) return undefined;
  try {
    const { args } = await reparsed(scope, ticket);
    return await scope.control.within(timeoutMs, async (control) =>
      control.until(recover(args, runContext({ ...scope, control }, call))),
    );
  } catch (error) {
    if (scope.control.aborted) scope.control.check();
    warn(scope, `The recover of ${tool.name} threw, so the outcome stays unknown: ${messageOf(error)}`);
    return undefined;
  }
}
