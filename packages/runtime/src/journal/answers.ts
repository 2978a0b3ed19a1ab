import {
  type Call,
  type CheckedDecision,
  type KeptMessage,
  type PendingWait,
  type Session,
  waitingForAnswers,
  waitOf,
} from "@nonoka/core/internal";

// What a session has received that ends one of its pending calls.

/** With no `answer`, the user wrote before they had the question, and the model is to read that first. */
export interface SettledQuestion {
  call: Call;
  wait: PendingWait;
  answer: KeptMessage | undefined;
}

export function keptDecisionFor({ waits }: Session, call: Call): CheckedDecision | undefined {
  const kept = waits.decided[call.id];
  return kept && kept.pendingId === waitOf(call)?.id ? kept : undefined;
}

/** The calls whose decisions have been received, and are yet to be carried out. */
export function* decidedCalls(session: Session): Generator<Call> {
  for (const callId in session.waits.decided) {
    const call = session.calls[callId];
    if (call && keptDecisionFor(session, call)) yield call;
  }
}

export function nextSettledQuestion(session: Session): SettledQuestion | undefined {
  const { messages } = session.received;
  if (messages.length === 0) return undefined;
  const replies = messages.filter(({ seenLength }) => seenLength !== undefined);
  for (const { call, wait } of replies.length > 0 ? waitingForAnswers(session) : []) {
    if (!wait.isQuestion || keptDecisionFor(session, call)) continue;
    const answer = replies.find(
      ({ seenLength = 0, sentAt }) => seenLength > wait.seq && sentAt < (wait.until ?? Infinity),
    );
    // Only the root's model reads messages, and it must get them in the order in which they were sent.
    const isOvertaken =
      call.origin.type === "model" && call.path.length === 0 && (replies[0]?.seenLength ?? 0) <= wait.seq;
    if (answer || isOvertaken) return { call, wait, answer: isOvertaken ? undefined : answer };
  }
  return undefined;
}

export function hasAnswers(session: Session): boolean {
  return !decidedCalls(session).next().done || nextSettledQuestion(session) !== undefined;
}
