import { setTimeout as sleep } from "node:timers/promises";
import { NonokaError } from "@nonoka/core";
import type { Session } from "@nonoka/core/internal";
import type { SessionRow } from "@nonoka/core/store";
import { peekInbox, post } from "../journal/inbox.js";
import { isHeld, sessionBusy } from "../journal/lease.js";
import { JournalReader, loadSession } from "../journal/reader.js";
import { sessionNotFound } from "./access.js";
import { admit, assertMayEnter } from "./admit.js";
import { isExpiry } from "./decisions.js";
import type { Beginning, Entry } from "./entry.js";
import { type ActiveRun, type Environment, leftUnfinished, tellHolder } from "./environment.js";
import type { RunResult } from "./result.js";
import { isSameSession, pinnedReads, visit } from "./visit.js";

const FIRST_POLL_MS = 10;
const MAX_POLL_MS = 200;
const HOLDER_NOTICES_MS = 2000;

/**
 * For a request that finds another process holding its session. A repeat of something that is over, or a contradiction,
 * is answered from the journal, decisions go to the holder, and a rewind cancels its run. Undefined means that it is to try for the lease again.
 */
export async function answerWhileBusy(
  env: Environment,
  entry: Entry,
  active: ActiveRun,
): Promise<RunResult<unknown> | undefined> {
  const { sessionId } = active;
  const row = entry.isWake ? undefined : await env.store.describe(sessionId);
  if (!row) throw sessionBusy(sessionId);
  assertMayEnter(entry, row, row.agent);
  const started = entry.mayJoin && env.followUps.get(sessionId)?.run;
  if (started) return started;

  // Before the journal, so that a decision is seen in one or the other.
  const hasUnread = (await peekInbox(env.reads, sessionId)).some(({ type }) => type === "decisions");
  const session = await visit(env, row, (reads) => loadSession(reads, sessionId));
  const admission = await admitOrBusy(entry, session, row).catch((error) =>
    hasUnread && isExpiry(error) ? sleep(MAX_POLL_MS, undefined) : Promise.reject(error),
  );
  if (!admission) return undefined;
  if ("result" in admission) return admission.result;
  if (admission.deciding) await decideThroughHolder(env, entry, active, row, session, admission.deciding);
  else if (entry.rewinds && !admission.resumed) await cancelHolder(env, active, session);
  else throw sessionBusy(sessionId);
  return undefined;
}

/** The messages that are kept must not start a run in between, since the rewind may be about to drop them. */
async function cancelHolder(env: Environment, active: ActiveRun, { id, root }: Session): Promise<void> {
  active.isRecorded = true;
  await post(env.store, id, { type: "hold", until: env.clock.now() + env.graceMs + env.leaseMs });
  await post(env.store, id, { type: "cancel", run: root.run.number });
  tellHolder(env, id);
  // By then, a process that still holds the session has begun another run.
  const deadline = performance.now() + env.graceMs + HOLDER_NOTICES_MS;
  for (let pollMs = FIRST_POLL_MS; performance.now() < deadline; pollMs = Math.min(pollMs * 2, MAX_POLL_MS)) {
    if (active.control.stop) throw sessionBusy(id);
    await sleep(pollMs);
    if (!isHeld(env.store, (await env.reads.describe(id)) ?? {})) return;
  }
}

async function admitOrBusy(entry: Entry, session: Session, { status }: SessionRow): ReturnType<Entry["admit"]> {
  try {
    return await admit(entry, session, { mayHaveEvents: status === "waiting" });
  } catch (error) {
    const mayPass = error instanceof NonokaError && ["session_unfinished", "fork_incomplete"].includes(error.code);
    throw mayPass ? sessionBusy(session.id) : error;
  }
}

/**
 * Posts the decisions, and follows the journal until the holder has let go. The journal says who has won a race, so
 * the caller's stream begins only with the record that has their decisions, and the loser gets the usual conflict.
 */
async function decideThroughHolder(
  env: Environment,
  entry: Entry,
  active: ActiveRun,
  row: SessionRow,
  session: Session,
  { fresh, pendingIds }: NonNullable<Beginning["deciding"]>,
): Promise<void> {
  const { id: sessionId } = row;
  const { number: run } = session.root.run;
  const reader = new JournalReader(pinnedReads(env, row), sessionId);
  if (fresh.length > 0) await post(env.store, sessionId, { type: "decisions", decisions: fresh });
  active.isRecorded = true;
  tellHolder(env, sessionId);

  for (let pollMs = FIRST_POLL_MS; ; pollMs = Math.min(pollMs * 2, MAX_POLL_MS)) {
    const { stop } = active.control;
    if (stop?.why.kind === "cancel")
      await post(env.store, sessionId, { type: "cancel", run }, { id: `cancel-${session.nonce}-${run}` });
    const now = await env.reads.describe(sessionId);
    if (!now || !isSameSession(row, now)) throw sessionNotFound(sessionId);
    // Before the journal is read, so that the holder's last records are never missed.
    const isFree = !isHeld(env.store, now);
    const { length } = session;
    await reader.replay(session);
    // It throws if somebody else's decision has come first.
    if (session.length > length && active.streamed === undefined) await admit(entry, session, {});

    const seqs = pendingIds.map((id) => session.decisions[id]?.seq ?? Infinity);
    const recordedAt = seqs.reduce((a, b) => Math.max(a, b));
    if (recordedAt < Infinity) await streamUpTo(entry, active, reader, session, recordedAt);
    if (env.closed || (recordedAt < Infinity && stop?.why.kind === "suspend")) throw leftUnfinished(env, sessionId);
    if (isFree || session.root.run.number !== run) return;
    await sleep(pollMs);
  }
}

async function streamUpTo(
  { listener }: Entry,
  active: ActiveRun,
  reader: JournalReader,
  session: Session,
  first: number,
): Promise<void> {
  const from = active.streamed ?? first;
  active.streamed = session.length;
  if (!listener || from >= session.length) return;
  for await (const page of reader.pages(from))
    for (const record of page)
      if (record.seq < session.length) listener(record, JSON.stringify(record).length, session);
}
