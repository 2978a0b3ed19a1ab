import { hasEnded } from "@nonoka/core/internal";
import { Control } from "../control/control.js";
import { Stop } from "../control/stop.js";
import { acquireLease, type HeldLease } from "../journal/lease.js";
import { Journal } from "../journal/writer.js";
import { PROGRAMS } from "../programs/programs.js";
import { assertSessionId, findRow } from "./access.js";
import { admit, assertAgent, assertMayEnter } from "./admit.js";
import { catchUp } from "./catch-up.js";
import { isExpiry } from "./decisions.js";
import { drive } from "./drive.js";
import type { Beginning, Entry } from "./entry.js";
import { type ActiveRun, assertOpen, type Environment, unpark } from "./environment.js";
import { readInheritedEffects } from "./inherit-effects.js";
import { preflight } from "./preflight.js";
import type { RunResult } from "./result.js";
import { rootScope } from "./root-scope.js";
import { countTakeover } from "./takeovers.js";
import { tend } from "./tend.js";
import { answerWhileBusy } from "./while-busy.js";

/** The one way into a session, for a new prompt and a resume alike. */
export async function enter(env: Environment, entry: Entry, control = new Control()): Promise<RunResult<unknown>> {
  assertOpen(env);
  assertSessionId(entry.sessionId);
  assertAgent(entry.agent);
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
    if (active.journal) unpark(env, active.sessionId);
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
  let lease = await acquireLease(env.store, active.sessionId, env.leaseMs);
  for (; !lease; lease = await acquireLease(env.store, active.sessionId, env.leaseMs)) {
    const result = await answerWhileBusy(env, entry, active);
    if (result) return result;
  }
  const journal = new Journal(env, lease);
  let uncount: (() => Promise<void>) | undefined;
  try {
    if (lease.length > 0 && !env.cache.has(lease.sessionId)) uncount = await beforeLoad(env, entry, lease);
    const session = await journal.load();
    if (session.length > 0) assertMayEnter(entry, session, session.root.agent);
    if (session.length > 0 && hasNewsToTake(journal)) await journal.receive();
    const arrival = { tombstone: lease.tombstone, mayHaveEvents: journal.mayHaveEvents };
    const admission = await admit(entry, session, arrival).catch(async (error) => {
      if (!isExpiry(error) || !journal.hasMessagesOrDecisions) throw error;
      await journal.receive();
      return admit(entry, session, arrival);
    });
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
    const inherited = session.originals.length > 0 ? await readInheritedEffects(env.reads, session) : [];
    const finished = beginning.begin(journal);
    for (const record of inherited) journal.stage(record);
    const scope = rootScope(env, entry, journal, control, deps, PROGRAMS[beginning.request.paradigm].usesModel);
    return await drive(env, active, scope, beginning, finished);
  } finally {
    if (uncount && !journal.hasWritten) await uncount();
    await journal.close();
  }
}

/** A message or a decision that came first may decide what the request comes to. A run that was interrupted takes them as it goes on. */
function hasNewsToTake(journal: Journal): boolean {
  const { status } = journal.session.root.run;
  if (status === "completed" || status === "cancelled") return journal.hasUnread;
  return status !== "running" && journal.hasMessagesOrDecisions && !journal.hasCancel;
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
