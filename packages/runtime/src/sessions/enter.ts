import { type Agent, NonokaError } from "@nonoka/core";
import type { Call, Session } from "@nonoka/core/internal";
import type { SessionRow } from "@nonoka/core/store";
import { Control } from "../control/control.js";
import { Stop } from "../control/stop.js";
import { agentScope } from "../extensions/scope.js";
import { acquireLease, type HeldLease, sessionBusy } from "../journal/lease.js";
import { loadSession } from "../journal/reader.js";
import { Journal } from "../journal/writer.js";
import type { Listener } from "../observe/scope.js";
import type { RunRequest } from "../programs/contract/program.js";
import { PROGRAMS } from "../programs/programs.js";
import { systemPromptOf } from "../programs/react/briefing.js";
import { assertSessionId, findRow, isVisible, type Ownership, sessionNotFound } from "./access.js";
import { drive } from "./drive.js";
import { type ActiveRun, assertOpen, type Environment } from "./environment.js";
import { forkIncomplete } from "./fork.js";
import { readInheritedEffects } from "./inherit-effects.js";
import { preflight } from "./preflight.js";
import type { RunResult } from "./result.js";
import { countTakeover } from "./takeovers.js";
import { visit } from "./visit.js";

export interface EntryOptions extends Ownership {
  deps?: unknown;
  /** Aborting it cancels the run. */
  signal?: AbortSignal | undefined;
  /**
   * Aborting it leaves the run at its next commit, for any process to resume, and rejects with `run_suspended`.
   * One that is already aborted has the request checked and recorded, and nothing run: a way to hand it to a queue.
   */
  suspend?: AbortSignal | undefined;
}

export const ENTRY_OPTIONS = ["deps", "signal", "suspend"] as const;

/** What a request comes to, given the session. Working it out changes nothing. */
export type Admission =
  /** It has been dealt with before. */
  | { result: RunResult<unknown> }
  /** `begin` stages its first records, and returns the calls that those finished. */
  | { begin: (journal: Journal) => Call[]; request: RunRequest; resumed: boolean };

export interface Entry {
  agent: Agent;
  sessionId: string;
  options: EntryOptions;
  /** `tombstone`: what is remembered of earlier sessions with this id. */
  admit: (session: Session, tombstone?: string) => Promise<Admission>;
  /** The id was made up for this request, so it is nobody's name for another. */
  isIdGenerated?: boolean | undefined;
  /** In place of `options.deps`. It is asked once the takeover is counted, and about the session as it really is. */
  depsOf?: ((session: Session) => Promise<unknown>) | undefined;
  listener?: Listener | undefined;
  onProgress?: ActiveRun["onProgress"];
}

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
  if (!lease) return answerWhileBusy(env, entry, active.sessionId);
  const journal = new Journal(env, lease);
  let uncount: (() => Promise<void>) | undefined;
  try {
    if (lease.length > 0 && !env.cache.has(lease.sessionId)) uncount = await beforeLoad(env, entry, lease);
    const session = await journal.load();
    const admission = await admit(entry, session, lease.tombstone);
    if ("result" in admission) return admission.result;
    const { agent, listener } = entry;
    const deps = entry.depsOf ? await entry.depsOf(session) : options.deps;
    const { control } = active;
    preflight(env, agent, admission.request);
    const prompted = PROGRAMS[admission.request.paradigm].usesModel ? systemPromptOf(agent, deps) : "";
    const inherited = session.originals.length > 0 ? await readInheritedEffects(env.reads, session) : [];

    const finished = admission.begin(journal);
    for (const record of inherited) journal.stage(record);
    const { id: sessionId, owner, tenant, root: thread } = session;
    const { signal } = control;
    const info = { deps, sessionId, owner, tenant, agent: agent.name, path: [], signal, memory: env.memory };
    const scope = agentScope({
      env,
      journal,
      control,
      agent,
      thread,
      parent: undefined,
      path: undefined,
      info,
      listener,
      prompted,
    });
    return await drive(env, active, scope, admission.resumed, finished);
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
  return row.status === "running" ? countTakeover(env, lease, row) : undefined;
}

/** A repeat of something that is over, or a contradiction, can be answered without the lease. */
async function answerWhileBusy(env: Environment, entry: Entry, sessionId: string): Promise<RunResult<unknown>> {
  const row = await env.store.describe(sessionId);
  if (!row) throw sessionBusy(sessionId);
  assertMayEnter(entry, row, row.agent);
  try {
    const admission = await visit(env, row, async (reads) => admit(entry, await loadSession(reads, sessionId)));
    if ("result" in admission) return admission.result;
  } catch (error) {
    const mayPass = error instanceof NonokaError && ["session_unfinished", "fork_incomplete"].includes(error.code);
    if (!mayPass) throw error;
  }
  throw sessionBusy(sessionId);
}

function admit(entry: Entry, session: Session, tombstone?: string): Promise<Admission> {
  if (session.length > 0) assertMayEnter(entry, session, session.root.agent);
  if (session.copying !== undefined) throw forkIncomplete(session.id);
  return entry.admit(session, tombstone);
}

function assertMayEnter({ agent, options }: Entry, session: Session | SessionRow, itsAgent: string): void {
  const { id } = session;
  if (!isVisible(session, options)) throw sessionNotFound(id);
  if (itsAgent === agent.name) return;
  throw new NonokaError(
    "agent_mismatch",
    `Session "${id}" belongs to agent "${itsAgent}", not "${agent.name}". Use that agent, or another session.`,
  );
}
