import { TransientError } from "@nonoka/core";
import { blockersBelow, type Call, type EffectFacts, hasBegun, waitOf } from "@nonoka/core/internal";
import { retryDelay } from "../control/backoff.js";
import type { Slot } from "../control/limiter.js";
import { Stop } from "../control/stop.js";
import type { Journal } from "../journal/writer.js";
import { attempt } from "./attempt.js";
import { type Ending, finishCalls, pathOf } from "./finish.js";
import type { Outcome, Setback } from "./outcome.js";
import { type PreparedCall, reparsed } from "./prepared-call.js";
import { checkRepeat, mayRepeat } from "./repeats.js";
import { explainDoubt, resolveSetback } from "./resolve-setback.js";
import { toCallResult } from "./results.js";
import type { CallScope } from "./scope.js";
import { deadlineAfter, stageWait } from "./wait.js";

const INTERRUPTED = "It was interrupted while it was running.";

/**
 * Attempts a call until it has a result or has to wait. Returns true if it must be prepared anew instead: it has
 * turned out to have done nothing, and the policy may have changed since it was let through.
 */
export async function executeCall(scope: CallScope, first: PreparedCall, slot: Slot): Promise<boolean> {
  const { journal, control, agent } = scope;
  const { call, tool, text, options } = first;
  if (scope.beforeNewEffect && call.attempts === 0 && !tool.execution.readOnly) await scope.beforeNewEffect(call);
  if (mayRepeat(journal.session, first) && (await checkRepeat(scope, first, true))) return false;

  let inherited = inheritedSetback(call);
  for (let retries = 0, prepared = first; ; inherited = undefined, prepared = await reparsed(scope, first)) {
    if (tool.external && !inherited) return handToHost(scope, prepared);
    const outcome = inherited ?? (await attempt(scope, prepared, slot));
    if (outcome.kind === "stopped") throw outcome.stop;
    if (outcome.kind === "returned") {
      await finish(scope, { call, result: toCallResult(call.id, outcome.value), facts: effectOfReturn(call, outcome) });
      return false;
    }

    // A crash is not the tool's fault, so it costs no retry and needs no wait.
    const policy = options?.retry ?? tool.retry ?? agent.defaultRetry;
    const delayMs = inherited ? 0 : retryDelay(policy, retries++, retryAfterOf(outcome));
    const next = await resolveSetback(scope, prepared, outcome, delayMs !== undefined);
    const { facts } = next;
    if (next.type === "finish") await finish(scope, { call, result: next.result, facts });
    if (next.type === "wait")
      stageWait(journal, { call, tool, kind: "in_doubt", text, reason: next.reason, facts, failed: !inherited });
    if (next.type === "hold" && !inherited && call.subAgent === undefined) stageRetrying(journal, call, outcome, facts);
    // A sub-agent has asked for itself.
    if (next.type === "hold" && (call.subAgent === undefined || outcome.kind !== "held"))
      askAboutBlockers(journal, call);
    if (next.type !== "retry") return false;

    stageRetrying(journal, call, outcome, facts, !inherited);
    await journal.commit();
    if (inherited && !hasBegun(journal.session, call)) return true;
    if (delayMs) await control.sleep(delayMs);
  }
}

/** What the journal has of an attempt that gave no result: one from before this resume, or one that the call repeats. */
function inheritedSetback({ state, effect, subAgent }: Call): Setback | undefined {
  if (state.status === "running")
    return subAgent === undefined ? { kind: "unknown", reason: INTERRUPTED, inFlight: state.holder } : undefined;
  if (effect !== "possible") return undefined;
  return { kind: "unknown", reason: (state.status === "requested" && state.reason) || INTERRUPTED };
}

/** From here on, the host may run it at any time. */
function handToHost(scope: CallScope, { call, tool, text }: PreparedCall): false {
  const facts: EffectFacts = tool.execution.readOnly ? { effect: "none" } : { effect: "possible", inFlight: "" };
  const until = deadlineAfter(scope, tool.expiresIn);
  stageWait(scope.journal, { call, tool, kind: "external", text, facts, by: tool.by, until });
  return false;
}

function effectOfReturn(
  { state, effect, inFlight, effectsBelow }: Call,
  { despite }: Outcome & { kind: "returned" },
): EffectFacts {
  if (!despite || state.status !== "running") return { effect: effect === "none" ? "none" : "done" };
  return { effect: effectsBelow ? "possible" : despite.kind === "threw" ? effect : state.effectBefore, inFlight };
}

/** If middleware has kept a sub-agent from going on, a result would drop all that is open inside it. */
function finish(scope: CallScope, ending: Ending): Promise<void> {
  const { call, result } = ending;
  if (scope.journal.session.children[call.id]?.run.status !== "running") return finishCalls(scope, [ending]);
  throw Stop.fail(
    result.failure?.reason ?? "error",
    `Sub-agent ${call.tool} could not go on: ${result.output.text}`,
    true,
  );
}

export function stageRetrying(
  journal: Journal,
  call: Call,
  { reason }: Pick<Setback, "reason">,
  facts: EffectFacts,
  failed = false,
): void {
  const { id: callId, tool } = call;
  journal.stage({
    type: "tool_retrying",
    path: pathOf(call),
    callId,
    tool,
    reason,
    ...facts,
    failed: failed || undefined,
  });
}

/** Each is a question of its own, with its own key. */
function askAboutBlockers(journal: Journal, parent: Call): void {
  for (const call of blockersBelow(journal.session, parent))
    if (!waitOf(call))
      stageWait(journal, { call, tool: undefined, kind: "in_doubt", reason: explainDoubt(call, INTERRUPTED) });
}

function retryAfterOf({ error }: Setback): number | undefined {
  return error instanceof TransientError ? error.retryAfterMs : undefined;
}
