import { type Call, isFromBody, type Wait, waitOf } from "./call.js";
import { callsAbove } from "./call-tree.js";
import { frameOf } from "./frames.js";
import { MIN_EVENT_BYTES } from "./received.js";
import type { CheckedDecision, JournalRecord, PendingKind, RecordFields } from "./records.js";
import { runOf, type Session } from "./session.js";

/** Which calls wait, so that nothing has to go through all the calls of a long run to find them. */
export interface Waits {
  /** The ids of the calls that wait for a person or a host. */
  pending: Record<string, true>;
  /** The decisions that have been received and are yet to be carried out, by the id of their call. */
  decided: Record<string, CheckedDecision>;
  /** Each call that has begun to wait, by its id, and each event, by its position. An index keeps up by reading on. */
  log: (string | number)[];
  /** Set from when `onPending` is told of pending calls until it has taken them all. */
  offer?: { retryAt: number; times: number } | undefined;
}

export type PendingWait = Wait & { kind: PendingKind };

export function isForAnswer(wait: Wait | undefined): wait is PendingWait {
  return wait !== undefined && wait.kind !== "timer" && wait.kind !== "event";
}

/** The calls that wait for a person or a host, in the order in which they were asked for. */
export function waitingForAnswers({ waits, calls }: Session): { call: Call; wait: PendingWait }[] {
  return Object.keys(waits.pending)
    .flatMap((callId) => {
      const call = calls[callId];
      const wait = call && waitOf(call);
      return call && isForAnswer(wait) ? [{ call, wait }] : [];
    })
    .sort(({ call: a }, { call: b }) => a.seq - b.seq || a.id.length - b.id.length || (a.id < b.id ? -1 : 1));
}

/** Keeps the session's waits in step with a call that has just left or entered one. */
export function trackWait(session: Session, call: Call): void {
  const { pending, decided, log } = session.waits;
  const wait = waitOf(call);
  delete decided[call.id];
  if (isForAnswer(wait)) pending[call.id] = true;
  else delete pending[call.id];
  if (wait) return void log.push(call.id);

  const above = callsAbove(session, call);
  for (const caller of above) caller.isWoken = true;
  for (const each of [call, ...above]) noteChange(session, each);
}

/** The first word on a wait stands, from when it is recorded. */
export function noteDecision(
  session: Session,
  decided: RecordFields["tool_decided"],
  { seq, at }: JournalRecord,
): void {
  const { pendingId, decision, digest, by, arguments: args } = decided;
  session.decisions[pendingId] ??= { digest, run: session.root.run.number, decision, by, seq, at, arguments: args };
}

/** Tells a workflow's body that one of its calls has finished, or can go on. */
export function noteChange(session: Session, call: Call): void {
  if (isFromBody(call.origin)) frameOf(session, runOf(session, call), call.origin)?.changed?.push(call.id);
}

/** Rebuilding `waits.log` takes time in proportion to the kept events, so it waits until the log has outgrown them. */
export function isMostlyStale({ waits, received }: Session): boolean {
  return waits.log.length > (2 * received.eventBytes) / MIN_EVENT_BYTES;
}

/** For a run or a round that begins. All that is left from before is the events that are kept. */
export function restartWaits(session: Session): void {
  session.waits = { pending: {}, decided: {}, log: Object.keys(session.received.events).map(Number) };
}
