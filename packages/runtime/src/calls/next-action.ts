import type { Effect, Recovery } from "@nonoka/core";
import type { Setback } from "./outcome.js";

/** What is known of a call, apart from how its latest attempt ended. */
export interface CallFacts {
  /** Of all that came before the latest attempt. */
  effect: Effect;
  /** An attempt did not end by itself, and its process is not known to be dead. */
  mayStillLand: boolean;
  /** A call below it waits, or is in doubt. */
  isBlocked: boolean;
  /** What `recover` has said, once it has been asked. */
  recovery?: Recovery["outcome"] | undefined;
}

export interface RetryRules {
  readOnly: boolean;
  idempotent: boolean;
  canRecover: boolean;
  /** The tool has `onInDoubt: "report"`, and there is a model to tell. */
  reportsDoubt: boolean;
  /** Whoever asked has to know whether it happened, say in order to undo it. An error does not tell. */
  needsCertainty?: boolean | undefined;
  /** Nobody will ask for it again, so an outage that outlasts its retries must not end it. */
  isLastChance?: boolean | undefined;
  hasRetriesLeft: boolean;
}

export interface Action {
  type: /** Run the tool again, under the same key. */
    | "retry"
    /** Ask the tool's `recover`, and come back with what it says. */
    | "recover"
    /** Wait for a person. */
    | "wait"
    /** Wait for the calls below. */
    | "hold"
    /** Finish with the result that `recover` found, with an error, or with the outcome unknown. */
    | "succeed"
    | "fail"
    | "report";
  effect: Effect;
}

/**
 * Decides what follows an attempt that gave no result, and what is now known of the call's effect. A crash and a repeat
 * both come here as `unknown`. A tool runs again only where that cannot have its effect twice.
 */
export function nextAction(call: CallFacts, outcome: Setback["kind"], rules: RetryRules): Action {
  const { recovery, isBlocked } = call;
  const didNothing = rules.readOnly || outcome === "transient" || outcome === "refused";
  const isRuledOut = recovery === "not_done" && !call.mayStillLand;
  const effect = isRuledOut ? "none" : didNothing ? call.effect : "possible";
  const then = (type: Action["type"]): Action => ({ type, effect });
  if (outcome === "held") return then("hold");

  const isError = outcome === "refused" || outcome === "threw";
  const isSafeToRetry = effect === "none" || rules.idempotent;
  if (!isError && isSafeToRetry && rules.hasRetriesLeft && recovery !== "done") return then("retry");
  if (effect === "possible" && rules.canRecover && !recovery) return then("recover");
  if (isBlocked) return then("hold");
  if (recovery === "done") return { type: "succeed", effect: "done" };
  if (outcome === "transient" && rules.isLastChance) return then("wait");
  // An error says that the call failed. If its effect is possible all the same, the rule for repeats guards that.
  if (effect === "none" || (isError && !recovery && !rules.needsCertainty)) return then("fail");
  return then(rules.reportsDoubt ? "report" : "wait");
}
