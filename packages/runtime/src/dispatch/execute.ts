import { isKnownDead } from "../journal/lease.js";
import { retryDelay } from "../run/backoff.js";
import type { Scope } from "../run/scope.js";
import { attempt, isReentrant, type Outcome } from "./attempt.js";
import { finishCalls } from "./finish.js";
import { judge } from "./judge.js";
import type { Ticket } from "./ticket.js";
import { stageWait } from "./wait.js";

/** Attempts a call until it has a result or has to wait. A call found with a start marker begins in doubt. */
export async function execute(scope: Scope, ticket: Ticket): Promise<void> {
  const { journal, control, agent, path } = scope;
  const { call, tool, text } = ticket;
  let inherited = inheritedDoubt(scope, ticket);
  for (let retries = 0; ; inherited = undefined) {
    const outcome = inherited ?? (await attempt(scope, ticket));
    // A crash is not the tool's fault, so it costs no retry and needs no wait.
    const delayMs = inherited ? 0 : retryDelay(tool.retry ?? agent.defaultRetry, retries++, retryAfterOf(outcome));
    const next = await judge(scope, ticket, outcome, delayMs !== undefined);

    if ("result" in next) return finishCalls(scope, [[call, next.result]]);
    if ("doubt" in next)
      return stageWait(scope, { call, tool, kind: "in_doubt", text, reason: next.doubt, settled: next.settled });
    if ("paused" in next) return;

    const mayHaveLanded = next.mayHaveLanded || undefined;
    journal.stage({ type: "tool_retrying", path, callId: call.id, tool: call.tool, reason: next.retry, mayHaveLanded });
    await journal.commit();
    if (delayMs) await control.sleep(delayMs);
  }
}

function inheritedDoubt({ env }: Scope, { call, tool }: Ticket): Outcome | undefined {
  if (!call.marker || isReentrant(tool)) return undefined;
  const settled = call.marker.settled === true || isKnownDead(env.store, call.marker.holder);
  return { kind: "unknown", reason: call.pending?.reason ?? "The process stopped while it was running.", settled };
}

function retryAfterOf(outcome: Outcome): number | undefined {
  return outcome.kind === "transient" ? outcome.retryAfterMs : undefined;
}
