import { NonokaError } from "@nonoka/core";
import { hasEnded, isUnfinished, type Session } from "@nonoka/core/internal";
import type { SessionRow } from "@nonoka/core/store";
import { Control } from "../control/control.js";
import { Stop } from "../control/stop.js";
import { acquireLease, type HeldLease, sessionBusy } from "../journal/lease.js";
import { loadSession } from "../journal/reader.js";
import { Journal } from "../journal/writer.js";
import { PROGRAMS } from "../programs/programs.js";
import { systemPromptOf } from "../programs/react/briefing.js";
import { assertSessionId, findRow, isVisible, sessionNotFound } from "./access.js";
import { catchUp } from "./catch-up.js";
import { drive } from "./drive.js";
import type { Admission, Arrival, Beginning, Entry } from "./entry.js";
import { type ActiveRun, assertOpen, type Environment } from "./environment.js";
import { forkIncomplete } from "./fork.js";
import { readInheritedEffects } from "./inherit-effects.js";
import { preflight } from "./preflight.js";
import type { RunResult } from "./result.js";
import { rootScope } from "./root-scope.js";
import { countTakeover } from "./takeovers.js";
import { tend } from "./tend.js";
import { visit } from "./visit.js";

/** The one way into a session, for a new prompt and a resume alike. */
export async function enter(env: Environment, entry: Entry, control = new Control()): Promise<RunResult<unknown>> {
  assertOpen(env);
  assertSessionId(entry.sessionId);
  if (!Array.isArray(entry.agent?.models))
    throw new NonokaError("invalid_agent", "A Runner takes an agent from defineAgent(), not its options.");
  const stopListening = [
    onAbort(entry.options.signal, () => control.abort(new Stop({ kind: "cancel" }))),
    onAbort(entry.options.suspend, () => control.request(new Stop({ kind: "suspend" }))),
  ];

  const { sessionId, onProgress } = entry;
  const active: ActiveRun = { sessionId, control, isRecorded: false, onProgress, done: Promise.resolve() };
  const result = underLease(env, entry, active);
  active.done = result.catch(() => {});
  env.active.add(active);
  try {
    return await result;
  } finally {
    env.active.delete(active);
    for (const stop of stopListening) stop?.();
  }
}

/** Returns a function that stops listening. */
function onAbort(signal: AbortSignal | undefined, listener: () => void): (() => void) | undefined {
  if (signal?.aborted) listener();
  signal?.addEventListener("abort", listener);
  return signal && (() => signal.removeEventListener("abort", listener));
}

async function underLease(env: Environment, entry: Entry, active: ActiveRun): Promise<RunResult<unknown>> {
  const { options } = entry;
  if (!entry.isIdGenerated && (options.owner !== undefined || options.tenant !== undefined))
    active.sessionId = (await findRow(env, entry.sessionId, options))?.id ?? entry.sessionId;
  const lease = await acquireLease(env.store, active.sessionId, env.leaseMs);
  if (!lease && entry.isWake) throw sessionBusy(active.sessionId);
  if (!lease) return answerWhileBusy(env, entry, active.sessionId);
  const journal = new Journal(env, lease);
  let uncount: (() => Promise<void>) | undefined;
  try {
    if (lease.length > 0 && !env.cache.has(lease.sessionId)) uncount = await beforeLoad(env, entry, lease);
    const session = await journal.load();
    if (session.length > 0) assertMayEnter(entry, session, session.root.agent);
    // A message that has come for a run that is over starts the next.
    if (journal.hasUnread && session.length > 0 && !isUnfinished(session) && session.root.run.status !== "failed")
      await journal.receive();
    const admission = await admit(entry, session, { tombstone: lease.tombstone, mayHaveEvents: journal.mayHaveEvents });
    const { control } = active;
    let beginning: Beginning;
    if (!("result" in admission)) beginning = admission;
    else if (admission.unlessCode && (await catchUp(rootScope(env, entry, journal, control, options.deps))))
      beginning = admission.unlessCode;
    else {
      const changed = await tend(env, entry, journal, control);
      return changed && !admission.isOfPastRun ? changed : admission.result;
    }

    const deps = entry.depsOf ? await entry.depsOf(session) : options.deps;
    preflight(env, entry.agent, beginning.request);
    const prompted = PROGRAMS[beginning.request.paradigm].usesModel ? systemPromptOf(entry.agent, deps) : "";
    const inherited = session.originals.length > 0 ? await readInheritedEffects(env.reads, session) : [];
    const finished = beginning.begin(journal);
    for (const record of inherited) journal.stage(record);
    return await drive(env, active, rootScope(env, entry, journal, control, deps, prompted), beginning, finished);
  } finally {
    if (uncount && !journal.hasWritten) await uncount();
    await journal.close();
  }
}

/** What can be told from the session's row, which is safe to read however large the session is. */
async function beforeLoad(
  env: Environment,
  entry: Entry,
  lease: HeldLease,
): Promise<(() => Promise<void>) | undefined> {
  const row = await env.reads.describe(lease.sessionId);
  if (!row || row.damaged) return undefined;
  assertMayEnter(entry, row, row.agent);
  // A waiting run can kill the worker that wakes it, too.
  const isTakenUp = row.status === "running" || (entry.isWake && !hasEnded(row.status));
  return isTakenUp ? countTakeover(env, lease, row) : undefined;
}

/** A repeat of something that is over, or a contradiction, can be answered without the lease. */
async function answerWhileBusy(env: Environment, entry: Entry, sessionId: string): Promise<RunResult<unknown>> {
  const row = await env.store.describe(sessionId);
  if (!row) throw sessionBusy(sessionId);
  assertMayEnter(entry, row, row.agent);
  try {
    const admission = await visit(env, row, async (reads) =>
      admit(entry, await loadSession(reads, sessionId), { mayHaveEvents: row.status === "waiting" }),
    );
    if ("result" in admission) return admission.result;
  } catch (error) {
    const mayPass = error instanceof NonokaError && ["session_unfinished", "fork_incomplete"].includes(error.code);
    if (!mayPass) throw error;
  }
  throw sessionBusy(sessionId);
}

function admit(entry: Entry, session: Session, arrival: Arrival): Promise<Admission> {
  if (session.length > 0) assertMayEnter(entry, session, session.root.agent);
  if (session.copying !== undefined) throw forkIncomplete(session.id);
  return entry.admit(session, arrival);
}

export function assertMayEnter(
  { agent, options }: Pick<Entry, "agent" | "options">,
  session: Session | SessionRow,
  itsAgent: string,
): void {
  const { id } = session;
  if (!isVisible(session, options)) throw sessionNotFound(id);
  if (itsAgent === agent.name) return;
  throw new NonokaError(
    "agent_mismatch",
    `Session "${id}" belongs to agent "${itsAgent}", not "${agent.name}". Use that agent, or another session.`,
  );
}
