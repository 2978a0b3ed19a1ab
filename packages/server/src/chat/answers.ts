import { type Decision, NonokaError } from "@nonoka/core";
import type { SessionInfo } from "@nonoka/runtime";
import type { Principal } from "../access/callers.js";
import { requireSession } from "../access/session-ids.js";
import type { Api } from "../options.js";
import type { Started } from "../runs/launch.js";
import { resumeRun } from "../runs/requests.js";
import { findLast, recordsOf, startsRun } from "../sessions/records.js";
import type { ChatRun } from "./stream.js";

type Decisions = Record<string, Decision>;

/** Gives a chat's answers to its run, and says where the client's message goes on from. */
export async function answer(
  api: Api,
  caller: Principal,
  session: SessionInfo,
  decisions: Decisions,
): Promise<ChatRun> {
  const run = await decide(api, caller, session, decisions);
  const { length } = await requireSession(api, caller, session.id);
  // The client's message ends at the pause that it answers. That holds even if the answers are a repeat.
  const after = await findLast(
    api,
    session,
    length,
    (record) => record.type === "run_paused" && Object.keys(decisions).every((id) => record.pending.includes(id)),
  );
  const start = await findLast(api, session, after < 0 ? length : after, startsRun);
  if (run && after >= 0 && (await hasRested(api, session, after, run.after)))
    return { session, start, after: run.after, events: run.events };
  run?.events?.cancel().catch(() => {});
  return { session, start, after: Math.max(after, start) };
}

/**
 * Undefined if it has set nothing off. An answer that comes too late is dropped: a front end cannot take it back, and
 * would otherwise never be told that the call was denied, or what followed.
 */
async function decide(
  api: Api,
  caller: Principal,
  session: SessionInfo,
  decisions: Decisions,
): Promise<Started | undefined> {
  try {
    const { run } = await resumeRun(api, caller, session, decisions);
    return "status" in run ? undefined : run;
  } catch (error) {
    if (!(error instanceof NonokaError && error.code === "decision_conflict")) throw error;
    const now = await requireSession(api, caller, session.id);
    const expired = await expiredOf(api, now, Object.keys(decisions));
    if (expired.size === 0) throw error;
    const inTime = Object.entries(decisions).filter(([id]) => !expired.has(id));
    const isOwed = inTime.length > 0 || now.status === "paused";
    return isOwed ? decide(api, caller, now, Object.fromEntries(inTime)) : undefined;
  }
}

/** Those of the pending ids whose deadline has passed with no answer, whether or not a worker has closed them yet. */
async function expiredOf(api: Api, session: SessionInfo, ids: readonly string[]): Promise<Set<string>> {
  const [wanted, expired] = [new Set(ids), new Set<string>()];
  for await (const record of recordsOf(api, session, 0, session.length)) {
    if (!("pendingId" in record && wanted.has(record.pendingId))) continue;
    const isLate =
      record.type === "tool_waiting" ? (record.until ?? Infinity) <= Date.now() : record.decision === "expire";
    if (isLate) expired.add(record.pendingId);
    else expired.delete(record.pendingId);
  }
  return expired;
}

/** Whether the run stood still from its pause up to this seq. Events and `onPending` add records meanwhile. */
async function hasRested(api: Api, session: SessionInfo, pause: number, upTo: number): Promise<boolean> {
  for await (const { type } of recordsOf(api, session, pause + 1, upTo + 1)) if (type.startsWith("run_")) return false;
  return pause <= upTo;
}
