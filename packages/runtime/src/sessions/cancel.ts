import { setTimeout as sleep } from "node:timers/promises";
import type { RunStatus, Termination } from "@nonoka/core";
import { type Call, hasEnded, isOpen, type Session } from "@nonoka/core/internal";
import { closeCalls } from "../calls/finish.js";
import { Stop } from "../control/stop.js";
import { post } from "../journal/inbox.js";
import { acquireLease } from "../journal/lease.js";
import { loadSession } from "../journal/reader.js";
import { Journal } from "../journal/writer.js";
import { assertSessionId, type Ownership, requireRow } from "./access.js";
import { type ActiveRun, type Environment, unpark } from "./environment.js";
import { assertNoSchedule } from "./schedule-session.js";
import { sendResult } from "./send-result.js";
import { visit } from "./visit.js";

/** `cancelling`: a live process holds the run, and will end it within about a second and the grace period. */
export type CancelStatus = Exclude<RunStatus, "running" | "paused" | "waiting"> | "cancelling";

export const CANCELLED: Termination = { reason: "cancelled", message: "The run was cancelled." };

const VISITOR_WAIT_MS = 50;
const MAX_VISITOR_WAITS = 100;

export async function cancelSession(env: Environment, givenId: string, whose: Ownership): Promise<CancelStatus> {
  assertSessionId(givenId);
  const runsOf = (id: string): ActiveRun[] => [...env.active].filter((active) => active.sessionId === id);
  const abort = (runs: readonly ActiveRun[]): void => {
    for (const { control } of runs) control.abort(new Stop({ kind: "cancel" }));
  };
  const here = runsOf(givenId);
  if (whose.owner === undefined && whose.tenant === undefined) abort(here);
  // A cancel must outlast this process, and it can be stored only once its run has been.
  while (here.some((run) => !run.isRecorded && env.active.has(run))) await sleep(1);
  const row = await requireRow(env, givenId, whose);
  assertNoSchedule(row);
  const { id: sessionId } = row;
  abort(sessionId === givenId ? here : runsOf(sessionId));
  // By its row where that will do: a run that has failed may be one that no process can load.
  if (hasEnded(row.status) && !row.damaged) return row.status;
  const { status, number } = await visit(env, row, async (reads) => (await loadSession(reads, sessionId)).root.run);
  if (hasEnded(status)) return status;
  // The entry goes first, in case a process takes the session before we can.
  await post(env.store, sessionId, { type: "cancel", run: number });
  let ended = await cancelAtRest(env, sessionId);
  // Whoever holds a paused session is only looking at it, or is about to resume it. The first would never act on it.
  for (let waits = 0; !ended && waits < MAX_VISITOR_WAITS && isAtRest(await env.store.describe(sessionId)); waits++) {
    await sleep(VISITOR_WAIT_MS);
    ended = await cancelAtRest(env, sessionId);
  }
  unpark(env, sessionId);
  const now = ended?.root.run.status;
  return now !== undefined && hasEnded(now) ? now : "cancelling";
}

function isAtRest(row: { status: RunStatus } | undefined): boolean {
  return row?.status === "paused" || row?.status === "waiting";
}

/** Ends a run that will never be resumed. Returns the calls that it had to close. */
export function stageCancellation(journal: Journal, termination: Termination): Call[] {
  const closed = closeOpenCalls(
    journal,
    termination.reason === "superseded" ? "a new message took its place" : "the run was cancelled",
  );
  journal.stage({ type: "run_ended", status: "cancelled", termination });
  return closed;
}

export function closeOpenCalls(journal: Journal, because: string): Call[] {
  const innermostFirst = Object.values(journal.session.calls).filter(isOpen).reverse();
  closeCalls(journal, innermostFirst, because);
  return innermostFirst;
}

/** Deals with the inbox of a session that no process holds. Returns the session, or undefined if one does hold it. */
export async function cancelAtRest(env: Environment, sessionId: string): Promise<Session | undefined> {
  const lease = await acquireLease(env.store, sessionId, env.leaseMs);
  if (!lease) return undefined;
  const journal = new Journal(env, lease);
  try {
    const session = await journal.load();
    if (!journal.hasUnread || session.length === 0) return session;
    await emptyInbox(env, journal);
    await journal.commitAndRelease();
    return session;
  } finally {
    await journal.close();
  }
}

/** What a session needs, apart from its agent's code, when no run of it goes on. */
export async function emptyInbox(env: Environment, journal: Journal): Promise<void> {
  if (journal.isBehind && !journal.cancelRequested) await journal.receive();
  if (journal.cancelRequested) stageCancellation(journal, CANCELLED);
  if (journal.isBehind) await journal.receive();
  await sendResult(env, journal);
}
