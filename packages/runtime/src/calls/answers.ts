import { type CallResult, textOf, type UserMessage } from "@nonoka/core";
import {
  type Call,
  type CheckedDecision,
  hasBegun,
  OWNER,
  type Session,
  threadOf,
  waitingForAnswers,
  waitOf,
} from "@nonoka/core/internal";
import { decidedCalls, type SettledQuestion } from "../journal/answers.js";
import type { Journal } from "../journal/writer.js";
import type { RunScope } from "../observe/scope.js";
import {
  announceFinished,
  type Ending,
  errorResult,
  knownEffect,
  pathOf,
  stageFinish,
  unansweredEffect,
} from "./finish.js";

// How a pending call's answer is carried out, whichever way it has come.

/** In place of the digest of a decision. */
const BY_MESSAGE = "message";
const OVERTAKEN = errorResult(
  "not_run",
  "Not asked, since the user has written meanwhile. Read that, and ask again if you need to.",
);
const ASKED_TOGETHER = errorResult(
  "not_run",
  "The user has given one answer to your questions. Ask again if it leaves this one open.",
);

/** The waiting calls that something is at work on. Their decisions are left to it, or it would act on what is no longer so. */
const locks = new WeakMap<Call, number>();

/** Returns a function that unlocks them, or nothing if none of them waits. */
export function lockCalls(calls: readonly Call[]): (() => void) | undefined {
  if (!calls.some(waitOf)) return undefined;
  const count = (change: number): void => {
    for (const call of calls) locks.set(call, (locks.get(call) ?? 0) + change);
  };
  count(1);
  return () => count(-1);
}

/** The first call with a kept decision that can be carried out now. */
export function nextDecided(session: Session): Call | undefined {
  for (const call of decidedCalls(session)) if (!locks.get(call)) return call;
  return undefined;
}

/** Returns the call if that has finished it. */
export function stageDecision(journal: Journal, checked: CheckedDecision): Call[] {
  const { result: _, reason: __, ...decided } = checked;
  const call = journal.session.calls[checked.callId];
  // An earlier one may have finished a call above this one, which closed it.
  if (!call || waitOf(call)?.id !== checked.pendingId) return [];
  const ending = endingOf(journal.session, call, checked);
  journal.stage({ type: "tool_decided", path: pathOf(call), ...decided });
  if (ending) stageFinish(journal, ending);
  return ending ? [call] : [];
}

/** Syncs the answers that have just been staged, and tells the hooks of the calls that they have finished. */
export async function carryOut(scope: RunScope, finished: readonly Call[]): Promise<void> {
  await scope.journal.commit(true);
  await announceFinished(scope, finished);
}

function endingOf(session: Session, call: Call, { decision, result, reason }: CheckedDecision): Ending | undefined {
  const { kind, by } = waitOf(call) ?? {};
  if (result) {
    // For a repeat that has taken nothing over, what happened is the earlier call, under that call's key.
    const hasNotRun = kind === "in_doubt" && call.repeats && call.effect === "none";
    return { call, result, facts: { effect: call.execution?.readOnly || hasNotRun ? "none" : "done" } };
  }
  if (decision !== "reject") return undefined;
  const why = reason ? ` Reason: ${reason}` : "";
  if (kind === "in_doubt" && hasBegun(session, call)) {
    const text = `Its outcome is unknown, and a reviewer chose not to try it again.${why}`;
    return { call, result: errorResult("unknown", text), facts: knownEffect(call) };
  }
  const who = kind === "external" ? "The host" : by === OWNER ? "The user" : "A reviewer";
  const text = `${who} rejected this call, so it did not run.${why}`;
  return { call, result: errorResult("rejected", text), facts: unansweredEffect(call) };
}

/** Returns the calls that it has finished. A model's other questions end too, or the user would be met with silence. */
export function stageAnswer(journal: Journal, { call, wait, answer }: SettledQuestion): Call[] {
  const { session } = journal;
  const facts = { effect: "none" } as const;
  if (!answer) {
    stageFinish(journal, { call, result: OVERTAKEN, facts });
    return [call];
  }
  const { id: callId, tool } = call;
  const decided = { pendingId: wait.id, decision: "result", digest: BY_MESSAGE, by: session.owner } as const;
  journal.stage({ type: "tool_decided", path: pathOf(call), callId, tool, ...decided });
  stageFinish(journal, { call, result: { ...asResult(answer.message), tookMessage: answer.seq }, facts });

  const isSibling = (other: Call): boolean =>
    call.origin.type === "model" && other.origin.type === "model" && threadOf(other) === threadOf(call);
  const siblings = waitingForAnswers(session).flatMap((each) =>
    each.wait.isQuestion && isSibling(each.call) ? each.call : [],
  );
  for (const sibling of siblings) stageFinish(journal, { call: sibling, result: ASKED_TOGETHER, facts });
  return [call, ...siblings];
}

function asResult(message: UserMessage): CallResult {
  const media = typeof message.content === "string" ? [] : message.content.filter((part) => part.type !== "text");
  return { status: "ok", output: { text: textOf(message), media: media.length > 0 ? media : undefined } };
}
