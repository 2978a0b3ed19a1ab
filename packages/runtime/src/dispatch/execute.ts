import type { CallResult } from "@nonoka/core";
import { type Call, hasBegunToAct, nestedDoubts } from "@nonoka/core/internal";
import { isKnownDead } from "../journal/lease.js";
import { retryDelay } from "../run/backoff.js";
import type { Scope } from "../run/scope.js";
import { Stop } from "../run/stop.js";
import { attempt, isReentrant, type Outcome } from "./attempt.js";
import { closeOpenCalls, isBelow } from "./close-calls.js";
import { dispatch } from "./dispatch.js";
import { finishCalls } from "./finish.js";
import { judge } from "./judge.js";
import { describeEffects } from "./repeats.js";
import { reparsed, type Ticket } from "./ticket.js";
import { stageWait } from "./wait.js";

const INTERRUPTED = "It was interrupted while it was running.";

/** Attempts a call until it has a result or has to wait. A call found with a start marker begins in doubt. */
export async function execute(scope: Scope, gated: Ticket): Promise<void> {
  const { journal, control, agent, path } = scope;
  const { call, tool, text } = gated;
  let inherited = inheritedDoubt(scope, gated);
  for (let retries = 0, ticket = gated; ; inherited = undefined, ticket = await reparsed(scope, gated)) {
    const outcome = inherited ?? (await attempt(scope, ticket));
    // A crash is not the tool's fault, so it costs no retry and needs no wait.
    const delayMs = inherited ? 0 : retryDelay(tool.retry ?? agent.defaultRetry, retries++, retryAfterOf(outcome));
    const next = await judge(scope, ticket, outcome, delayMs !== undefined);

    if ("result" in next) {
      assertNoChildLeft(scope, ticket, next.result);
      if (call.nested) closeOpenCalls(journal, "the tool that made it had ended", isBelow(call));
      return finishCalls(scope, [[call, next.result]]);
    }
    if ("doubt" in next)
      return stageWait(scope, {
        call,
        tool,
        kind: "in_doubt",
        text,
        reason: explain(call, next.doubt.reason),
        isOver: next.doubt.isOver,
      });
    if ("waitsBelow" in next) return showNestedDoubts(scope, call);

    const mayHaveLanded = next.mayHaveLanded || undefined;
    journal.stage({ type: "tool_retrying", path, callId: call.id, tool: call.tool, reason: next.retry, mayHaveLanded });
    await journal.commit();
    // It is known to have done nothing, and the policy may have changed since it was let through.
    if (inherited && !hasBegunToAct(journal.session, call)) return dispatch(scope, call, tool);
    if (delayMs) await control.sleep(delayMs);
  }
}

function inheritedDoubt({ env }: Scope, { call, tool }: Ticket): Outcome | undefined {
  if (!call.marker || isReentrant(tool)) return undefined;
  const isOver = call.marker.isOver === true || isKnownDead(env.store, call.marker.holder);
  return { kind: "unknown", reason: call.pending?.reason ?? INTERRUPTED, isOver, isInherited: true };
}

/** Each is a question of its own, with its own key. */
function showNestedDoubts(scope: Scope, parent: Call): void {
  for (const call of nestedDoubts(scope.journal.session, parent).filter(({ pending }) => !pending)) {
    stageWait(scope, {
      call,
      tool: undefined,
      kind: "in_doubt",
      text: call.arguments,
      reason: explain(call, INTERRUPTED),
    });
  }
}

function explain({ effects, pending }: Call, reason: string): string {
  if (!effects || pending) return reason;
  return [
    reason,
    ...describeEffects(effects),
    "A retry gets their recorded results, and does not make them again.",
  ].join("\n");
}

/** If middleware has kept a sub-agent from going on, a result would drop all that is open inside it. */
function assertNoChildLeft({ journal }: Scope, { call, tool }: Ticket, { output, failure }: CallResult): void {
  if (!isReentrant(tool) || journal.session.children[call.id]?.run.status !== "running") return;
  throw Stop.fail(failure?.reason ?? "error", `Sub-agent ${call.tool} could not go on: ${output.text}`, true);
}

function retryAfterOf(outcome: Outcome): number | undefined {
  return outcome.kind === "transient" ? outcome.retryAfterMs : undefined;
}
