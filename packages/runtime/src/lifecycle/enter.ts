import { type Agent, NonokaError, type PlanJson, type RunEvent } from "@nonoka/core";
import type { Call, Session } from "@nonoka/core/internal";
import { toolsetOf } from "../dispatch/toolset.js";
import { acquireLease, sessionBusy } from "../journal/lease.js";
import { loadSession } from "../journal/reader.js";
import { Journal } from "../journal/writer.js";
import { systemPromptOf } from "../loop/briefing.js";
import { Control } from "../run/control.js";
import { type ActiveRun, assertOpen, type Environment } from "../run/environment.js";
import type { Scope } from "../run/scope.js";
import { Stop } from "../run/stop.js";
import { assertSessionId, assertVisible } from "../sessions/access.js";
import { drive } from "./drive.js";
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
  | { begin: (journal: Journal) => Call[]; plan: PlanJson | undefined; resumed: boolean };

export interface Entry {
  agent: Agent;
  sessionId: string;
  options: EntryOptions;
  admit: (session: Session) => Promise<Admission>;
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

  const active: ActiveRun = { sessionId: entry.sessionId, control, done: Promise.resolve() };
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
    const admission = await admit(entry, await journal.load());
    if ("result" in admission) return admission.result;
    const { agent, options, listener } = entry;
    const { control } = active;
    const toolset = toolsetOf(agent);
    preflight(env, agent, admission.plan);
    const prompted = admission.plan ? "" : systemPromptOf(agent, options.deps);

    const finished = admission.begin(journal);
    const { id: sessionId, owner, root: thread } = journal.session;
    const info = {
      deps: options.deps,
      sessionId,
      owner,
      agent: agent.name,
      path: [],
      signal: control.signal,
      memory: env.memory,
    };
    const scope: Scope = {
      env,
      journal,
      control,
      agent,
      thread,
      parent: undefined,
      path: undefined,
      info,
      prompted,
      systemPrompt: "",
      listener,
      toolset,
    };
    return await drive(scope, admission.resumed, finished);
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

function admit({ agent, options, admit }: Entry, session: Session): Promise<Admission> {
  if (session.length > 0) {
    assertVisible(session.id, session, options.owner);
    if (session.root.agent !== agent.name) {
      throw new NonokaError(
        "agent_mismatch",
        `Session "${session.id}" belongs to agent "${session.root.agent}", not "${agent.name}". Use that agent, or another session.`,
      );
    }
  }
  return admit(session);
}
