import type { CallResult, Recovery } from "@nonoka/core";
import {
  blockersBelow,
  type Call,
  type EffectFacts,
  openCallsBelow,
  type Session,
  waitOf,
  waysOut,
} from "@nonoka/core/internal";
import { isKnownDead } from "../journal/lease.js";
import { describeEffects } from "./describe-effects.js";
import { eitherAttempt, errorResult } from "./finish.js";
import { type Action, nextAction, type RetryRules } from "./next-action.js";
import { isUnsafe, type Setback } from "./outcome.js";
import type { PreparedCall } from "./prepared-call.js";
import { askRecover } from "./recover.js";
import { toCallResult } from "./results.js";
import type { CallScope } from "./scope.js";

export type Resolution = { facts: EffectFacts } & (
  | { type: "retry" | "hold" }
  | { type: "wait"; reason: string }
  | { type: "finish"; result: CallResult }
);

const MAY_HAVE_HAPPENED = "Its effect may have happened all the same. Check before you call it again.";
const EARLIER_ATTEMPT = "That is true of the last attempt only. An earlier one may have taken effect.";

/** Gathers what `nextAction` needs, asks `recover` if it says so, and puts its answer into words. */
export async function resolveSetback(
  scope: CallScope,
  prepared: PreparedCall,
  setback: Setback,
  hasRetriesLeft: boolean,
): Promise<Resolution> {
  const { call } = prepared;
  const { store } = scope.env;
  const [earlier, latest] = [call.inFlight, setback.inFlight].map((holder) =>
    isKnownDead(store, holder) ? undefined : holder,
  );
  const inFlight = eitherAttempt(earlier, latest);
  const rules = retryRulesOf(scope.journal.session, prepared, hasRetriesLeft);
  const decide = (recovery?: Recovery): Action => {
    const isFinal = recovery?.outcome === "not_done" && recovery.final === true;
    return nextAction(
      {
        effect: call.state.status === "running" ? call.state.effectBefore : call.effect,
        mayStillLand: inFlight !== undefined && !isFinal,
        isBlocked: setback.kind === "held" || blockersBelow(scope.journal.session, call).length > 0,
        recovery: recovery?.outcome,
      },
      setback.kind,
      isFinal ? { ...rules, hasRetriesLeft: false } : rules,
    );
  };

  let action = decide();
  const recovery = action.type === "recover" && !isUnsafe(setback) ? await askRecover(scope, prepared) : undefined;
  if (recovery) action = decide(recovery);
  const { type, effect } = action;
  const facts = { effect, inFlight: effect === "possible" ? inFlight : undefined };
  const finish = (result: CallResult): Resolution => ({ type: "finish", result, facts });
  const { reason } = setback;

  if (isUnsafe(setback))
    return finish(errorResult("error", `${call.tool} failed: ${reason}`, { reason: "safety", message: reason }));
  if (type === "retry" || type === "hold") return { type, facts };
  if (type === "wait") {
    const didNothing = setback.kind === "refused" || setback.kind === "transient";
    return { type, facts, reason: explainDoubt(call, didNothing ? `${reason}\n${EARLIER_ATTEMPT}` : reason) };
  }
  if (type === "report")
    return finish(errorResult("unknown", `The outcome of ${call.tool} is unknown: ${reason}\n${MAY_HAVE_HAPPENED}`));
  if (recovery?.outcome === "done") return finish(toCallResult(call.id, recovery.result));
  if (effect === "possible")
    return finish(errorResult("error", `${call.tool} failed: ${reason}\n${MAY_HAVE_HAPPENED}`));
  const nothing = recovery ? ", and did not take effect" : setback.kind === "transient" ? ", and nothing happened" : "";
  return finish(errorResult("error", `${call.tool} failed${call.effectsBelow ? "" : nothing}: ${reason}`));
}

/** The attempt may be from before a deploy, so a flag counts only if the tool had it then. */
function retryRulesOf(session: Session, { call, tool, options }: PreparedCall, hasRetriesLeft: boolean): RetryRules {
  const isUndo = "undoes" in call.origin;
  return {
    readOnly: Boolean(call.execution?.readOnly),
    // One that waits has used its retries, and is now for a person to decide.
    idempotent: Boolean(call.execution?.idempotent && tool.execution.idempotent) && !waitOf(call),
    canRecover: tool.recover !== undefined,
    // To report it would close the calls below, such as one that a person has just approved.
    reportsDoubt:
      tool.onInDoubt === "report" && call.origin.type === "model" && openCallsBelow(session, call).length === 0,
    needsCertainty: options?.needsCertainty || isUndo,
    isLastChance: isUndo,
    hasRetriesLeft,
  };
}

export function explainDoubt(call: Call, reason: string): string {
  const { effectsBelow } = call;
  const below = effectsBelow
    ? [...describeEffects(effectsBelow), "A retry gets their recorded results, and does not make them again."]
    : [];
  return [reason, ...below, waysOut(call.origin.type === "model")].join("\n");
}
