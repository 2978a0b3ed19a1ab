import type { PendingCall } from "@nonoka/core";
import { hasConversation, isOpen, isUnfinished, pendingCallsOf, type Session, waitOf } from "@nonoka/core/internal";
import { hasAnswers } from "./answers.js";
import { WaitIndex } from "./wait-index.js";

/** When a session that no process holds next needs one. */
export function wakeTimeOf(session: Session): number | undefined {
  const { root, waits, updatedAt, copying } = session;
  if (root.run.status === "running" || copying !== undefined) return undefined;
  if (!isUnfinished(session)) {
    if (root.run.replyTo?.owedFor) return updatedAt;
    return hasNextPrompt(session, Infinity) ? Math.max(updatedAt, session.received.heldUntil ?? 0) : undefined;
  }
  if (canGoOn(session, -Infinity)) return updatedAt;
  const retryAt = waits.offer && unannouncedOf(session).length > 0 ? waits.offer.retryAt : Infinity;
  const first = Math.min(nextDeadlineOf(session) ?? Infinity, retryAt);
  return first === Infinity ? undefined : first;
}

export function nextDeadlineOf(session: Session): number | undefined {
  return WaitIndex.of(session)?.nextDeadline()?.until;
}

/** Their names, up to a hundred. */
export function waitedForEvents(session: Session, max = 100): string[] {
  return (isUnfinished(session) && WaitIndex.of(session)?.eventNames(max)) || [];
}

/** Whether time, an event or an answer lets the run get further. */
export function canGoOn(session: Session, now: number): boolean {
  const index = WaitIndex.of(session);
  if (session.root.run.isDue || index?.nextMatch() || hasAnswers(session) || isIdleWithMessage(session)) return true;
  return (index?.nextDeadline()?.until ?? Infinity) <= now;
}

/** A fork is paused with nothing pending. */
function isIdleWithMessage(session: Session): boolean {
  const { root, received } = session;
  return received.messages.length > 0 && root.run.status === "paused" && pendingCallsOf(session).length === 0;
}

/**
 * A message has come that no run is going to see. A new run closes the open calls of one that has failed, and only a
 * person's message may do that: the failed run may yet be resumed.
 */
export function hasNextPrompt(session: Session, now: number): boolean {
  const { root, received, calls } = session;
  const { status, paradigm } = root.run;
  if (received.messages.length === 0 || isUnfinished(session) || now < (received.heldUntil ?? 0)) return false;
  if (received.messages.some(({ message }) => !message.source)) return true;
  return hasConversation(paradigm) && (status !== "failed" || !Object.values(calls).some(isOpen));
}

/** The pending calls that `onPending` has not yet taken. */
export function unannouncedOf(session: Session): PendingCall[] {
  return pendingCallsOf(session).filter(({ callId }) => {
    const call = session.calls[callId];
    return call && !waitOf(call)?.isAnnounced;
  });
}
