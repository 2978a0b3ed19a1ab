import type { PendingCall } from "@nonoka/core";
import { isUnfinished, pendingCallsOf, type Session, waitOf } from "@nonoka/core/internal";
import { WaitIndex } from "./wait-index.js";

/** When a session that no process holds next needs one. */
export function wakeTimeOf(session: Session): number | undefined {
  const { root, waits, updatedAt, copying } = session;
  if (root.run.status === "running" || copying !== undefined) return undefined;
  if (!isUnfinished(session)) return root.run.replyTo?.owedFor || hasNextPrompt(session) ? updatedAt : undefined;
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

/** Whether time or an event lets the run get further. */
export function canGoOn(session: Session, now: number): boolean {
  const index = WaitIndex.of(session);
  if (session.root.run.isDue || index?.nextMatch()) return true;
  return (index?.nextDeadline()?.until ?? Infinity) <= now;
}

/** A message has come that no run is going to see. One that has failed may yet be resumed, and see it. */
export function hasNextPrompt({ root, received }: Session): boolean {
  const { status, paradigm } = root.run;
  const hasConversation = paradigm === "react" || paradigm === "reflective";
  return received.messages.length > 0 && hasConversation && (status === "completed" || status === "cancelled");
}

/** The pending calls that `onPending` has not yet taken. */
export function unannouncedOf(session: Session): PendingCall[] {
  return pendingCallsOf(session).filter(({ callId }) => {
    const call = session.calls[callId];
    return call && !waitOf(call)?.isAnnounced;
  });
}
