import type { CallResult } from "@nonoka/core";
import {
  type Call,
  type CheckedDecision,
  isForAnswer,
  isFromBody,
  type KeptEvent,
  type PendingWait,
  type Session,
  threadOf,
  type Wait,
  waitOf,
} from "@nonoka/core/internal";
import { keptDecisionFor, nextSettledQuestion, type SettledQuestion } from "../journal/answers.js";
import { WaitIndex } from "../journal/wait-index.js";
import { nextDeadlineOf } from "../journal/wake-time.js";
import type { Journal } from "../journal/writer.js";
import type { RunScope } from "../observe/scope.js";
import { carryOut, nextDecided, stageAnswer, stageDecision } from "./answers.js";
import { errorResult, finishCalls, knownEffect, pathOf, stageFinish, unansweredEffect } from "./finish.js";
import { explainDoubt } from "./resolve-setback.js";
import { stageWait } from "./wait.js";

/** In place of the digest of a decision. */
const EXPIRED = "expired";

const NOTHING: CallResult = { status: "ok", output: { text: "null", json: true } };

/** What has happened to a session's waits while this process has held it. */
interface Progress {
  ended: number;
  /** All that was in the inbox at this time has been received. */
  heardAt: number;
  /** The threads whose code has yet to see how a wait ended. It may then begin the very wait that the next event is for. */
  behind: Set<string>;
}

type DueWait =
  | { call: Call; event: KeptEvent }
  | { call: Call; question: SettledQuestion }
  | { call: Call; decision: CheckedDecision }
  | { call: Call; wait: Wait };

const progresses = new WeakMap<Journal, Progress>();

function progressOf(journal: Journal): Progress {
  const progress = progresses.get(journal) ?? { ended: 0, heardAt: -Infinity, behind: new Set() };
  progresses.set(journal, progress);
  return progress;
}

/** How many waits time, events and kept answers have ended while this process has held the session. */
export function waitsEnded(journal: Journal): number {
  return progresses.get(journal)?.ended ?? 0;
}

/** Call it when the scope's code has had all of its results. */
export function noteCaughtUp({ journal, path }: RunScope): void {
  progresses.get(journal)?.behind.delete(threadOf({ path }));
}

export function mayEndWait({ env, journal }: RunScope): boolean {
  if (journal.session.waits.log.length === 0) return false;
  return journal.isBehind || nextToEnd(journal, env.clock.now()) !== undefined;
}

/**
 * Ends the wait whose event or deadline came first, if there is one. So an event that arrived in time beats its
 * deadline, however late this process is, and so does an answer. Throws a `Stop` if the run has been told to.
 */
export async function endNextWait(scope: RunScope): Promise<void> {
  const { env, journal, control } = scope;
  const progress = progressOf(journal);
  const now = env.clock.now();
  const first = nextDeadlineOf(journal.session) ?? Infinity;
  if (journal.isBehind || (first <= now && first > progress.heardAt)) {
    await journal.receive();
    progress.heardAt = Math.max(progress.heardAt, now);
  }
  control.check();

  const due = nextToEnd(journal, progress.heardAt);
  if (!due) return;
  const { call } = due;
  progress.ended++;
  if (isFromBody(call.origin)) progress.behind.add(threadOf(call));
  if ("wait" in due) await expire(scope, call, due.wait);
  else if ("decision" in due) await carryOut(scope, stageDecision(journal, due.decision));
  else if ("question" in due) await carryOut(scope, stageAnswer(journal, due.question));
  else stageFinish(journal, { call, result: eventResult(due.event), facts: { effect: "none" } });
}

function nextToEnd(journal: Journal, now: number): DueWait | undefined {
  const index = WaitIndex.of(journal.session);
  const match = index?.nextMatch();
  const deadline = index?.nextDeadline();
  const timed = deadline && deadline.until <= now && (!match || deadline.until <= arrivalOf(match)) ? deadline : match;
  const due = timed && !isAnswered(journal.session, timed.call) ? timed : nextAnswer(journal.session);
  return due && progresses.get(journal)?.behind.has(threadOf(due.call)) ? undefined : due;
}

function isAnswered(session: Session, call: Call): boolean {
  return (
    keptDecisionFor(session, call) !== undefined ||
    (isForAnswer(waitOf(call)) && nextSettledQuestion(session) !== undefined)
  );
}

function nextAnswer(session: Session): DueWait | undefined {
  const call = nextDecided(session);
  const decision = call && keptDecisionFor(session, call);
  if (decision) return { call, decision };
  const question = nextSettledQuestion(session);
  return question && { call: question.call, question };
}

/** An event that was there before its wait is in time for any deadline. */
function arrivalOf({ call, event }: { call: Call; event: KeptEvent }): number {
  return event.seq < call.seq ? -Infinity : event.sentAt;
}

function eventResult({ seq, data }: KeptEvent): CallResult {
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
  const needsCertainty = isFromBody(call.origin) && (call.origin.isUndoable || "undoes" in call.origin);
  if (facts.effect !== "possible" || !needsCertainty) return finishCalls(scope, [{ call, result, facts }]);
  return void stageWait(journal, {
    call,
    tool: undefined,
    kind: "in_doubt",
    reason: explainDoubt(call, result.output.text),
  });
}

function unanswered({ effect }: Call, { kind }: PendingWait): CallResult {
  if (kind !== "external") return errorResult("rejected", "Nobody approved this call in time, so it did not run.");
  if (effect === "none") return errorResult("rejected", "No result came in time.");
  return errorResult("unknown", "No result came in time. Its outcome is unknown: it may have taken effect.");
}
