import { type Agent, NonokaError, type RunEvent } from "@nonoka/core";
import type { Call, Session } from "@nonoka/core/internal";
import { Control } from "../control/control.js";
import { Stop } from "../control/stop.js";
import { agentScope } from "../extensions/scope.js";
import { acquireLease, sessionBusy } from "../journal/lease.js";
import { loadSession } from "../journal/reader.js";
import { Journal } from "../journal/writer.js";
import type { RunRequest } from "../programs/contract/program.js";
import { PROGRAMS } from "../programs/programs.js";
import { systemPromptOf } from "../programs/react/briefing.js";
import { assertSessionId, assertVisible } from "./access.js";
import { drive } from "./drive.js";
import { type ActiveRun, assertOpen, type Environment } from "./environment.js";
import { readInheritedEffects } from "./inherit-effects.js";
import { preflight } from "./preflight.js";
import type { RunResult } from "./result.js";

export interface EntryOptions {
  deps?: unknown;
  /** Aborting it cancels the run. */
  signal?: AbortSignal | undefined;
  /**
   * Aborting it leaves the run at its next commit, for any process to resume, and rejects with `run_suspended`.
   * One that is already aborted has the request checked and recorded, and nothing run: a way to hand it to a queue.
   */
  suspend?: AbortSignal | undefined;
  /** Whose session it is. With it, the sessions of other owners do not exist. */
  owner?: string | undefined;
}

export const ENTRY_OPTIONS = ["deps", "signal", "suspend", "owner"] as const;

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
  listener?: ((event: RunEvent) => void) | undefined;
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

  const active: ActiveRun = { sessionId: entry.sessionId, control, isRecorded: false, done: Promise.resolve() };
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
  const lease = await acquireLease(env.store, entry.sessionId, env.leaseMs);
  if (!lease) return answerWhileBusy(env, entry);
  const journal = new Journal(env, lease);
  try {
    const session = await journal.load();
    const admission = await admit(entry, session, lease.tombstone);
    if ("result" in admission) return admission.result;
    const { agent, listener } = entry;
    const { deps } = entry.options;
    const { control } = active;
    preflight(env, agent, admission.request);
    const prompted = PROGRAMS[admission.request.paradigm].usesModel ? systemPromptOf(agent, deps) : "";
    const inherited = session.originals.length > 0 ? await readInheritedEffects(env.store, session) : [];

    const finished = admission.begin(journal);
    for (const record of inherited) journal.stage(record);
    const { id: sessionId, owner, root: thread } = session;
    const info = { deps, sessionId, owner, agent: agent.name, path: [], signal: control.signal, memory: env.memory };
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
    await journal.close();
  }
}

/** A repeat of something that is over, or a contradiction, can be answered without the lease. */
async function answerWhileBusy(env: Environment, entry: Entry): Promise<RunResult<unknown>> {
  const session = await loadSession(env.store, entry.sessionId);
  try {
    const admission = session.length > 0 ? await admit(entry, session) : undefined;
    if (admission && "result" in admission) return admission.result;
  } catch (error) {
    if (!(error instanceof NonokaError && error.code === "session_unfinished")) throw error;
  }
  throw sessionBusy(entry.sessionId);
}

function admit({ agent, options, admit }: Entry, session: Session, tombstone?: string): Promise<Admission> {
  if (session.length > 0) {
    assertVisible(session.id, session, options.owner);
    if (session.root.agent !== agent.name) {
      throw new NonokaError(
        "agent_mismatch",
        `Session "${session.id}" belongs to agent "${session.root.agent}", not "${agent.name}". Use that agent, or another session.`,
      );
    }
  }
  return admit(session, tombstone);
}
