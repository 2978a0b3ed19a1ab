import type { CallResult } from "@nonoka/core";
import { type Call, isForAnswer, type KeptEvent, type PendingWait, type Wait } from "@nonoka/core/internal";
import { WaitIndex } from "../journal/wait-index.js";
import { canGoOn, nextDeadlineOf } from "../journal/wake-time.js";
import type { Journal } from "../journal/writer.js";
import type { RunScope } from "../observe/scope.js";
import { errorResult, finishCalls, knownEffect, pathOf, stageFinish, unansweredEffect } from "./finish.js";

/** In place of the digest of a decision. */
export const EXPIRED = "expired";

const NOTHING: CallResult = { status: "ok", output: { text: "null", json: true } };

/** `heardAt`: all that was in the inbox at this time has been received. */
const progress = new WeakMap<Journal, { ended: number; heardAt: number }>();

/** How many waits time and events have ended while this process has held the session. */
export function waitsEnded(journal: Journal): number {
  return progress.get(journal)?.ended ?? 0;
}

export function mayEndWait({ env, journal }: RunScope): boolean {
  return journal.session.waits.log.length > 0 && (journal.isBehind || canGoOn(journal.session, env.clock.now()));
}

/**
 * Ends the wait whose event or deadline came first, if there is one. So an event that arrived in time beats its
 * deadline, however late this process is. Throws a `Stop` if the run has been told to.
 */
export async function endNextWait(scope: RunScope): Promise<void> {
  const { env, journal, control } = scope;
  const known = progress.get(journal) ?? { ended: 0, heardAt: -Infinity };
  progress.set(journal, known);

  const now = env.clock.now();
  const first = nextDeadlineOf(journal.session) ?? Infinity;
  if (journal.isBehind || (first <= now && first > known.heardAt)) {
    await journal.receive();
    known.heardAt = Math.max(known.heardAt, now);
  }
  control.check();

  const index = WaitIndex.of(journal.session);
  const match = index?.nextMatch();
  const deadline = index?.nextDeadline();
  const isLate = deadline && deadline.until <= known.heardAt && (!match || deadline.until <= arrivalOf(match));
  if (!isLate && !match) return;
  known.ended++;
  if (isLate) await expire(scope, deadline.call, deadline.wait);
  else if (match) stageFinish(journal, { call: match.call, result: resultOf(match.event), facts: { effect: "none" } });
}

/** An event that was there before its wait is in time for any deadline. */
function arrivalOf({ call, event }: { call: Call; event: KeptEvent }): number {
  return event.seq < call.seq ? -Infinity : event.sentAt;
}

function resultOf({ seq, data }: KeptEvent): CallResult {
  return { status: "ok", output: { text: JSON.stringify(data), json: true }, tookEvent: seq };
}

function expire(scope: RunScope, call: Call, wait: Wait): Promise<void> | undefined {
  const { journal } = scope;
  if (!isForAnswer(wait)) {
    const result: CallResult = wait.kind === "event" ? { ...NOTHING, expired: true } : NOTHING;
    return void stageFinish(journal, { call, result, facts: { effect: "none" } });
  }
  const facts = wait.kind === "external" ? knownEffect(call) : unansweredEffect(call);
  const result: CallResult = { ...unanswered(call, wait), expired: true };
  const { id: callId, tool } = call;
  const decided = { pendingId: wait.id, decision: "expire", digest: EXPIRED } as const;
  journal.stage({ type: "tool_decided", path: pathOf(call), callId, tool, ...decided });
  return finishCalls(scope, [{ call, result, facts }]);
}

function unanswered({ effect }: Call, { kind }: PendingWait): CallResult {
  if (kind !== "external") return errorResult("rejected", "Nobody approved this call in time, so it did not run.");
  if (effect === "none") return errorResult("rejected", "No result came in time.");
  return errorResult("unknown", "No result came in time. Its outcome is unknown: it may have taken effect.");
}
