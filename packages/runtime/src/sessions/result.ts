import type { Agent, Citation, JudgedAnswer, PendingCall, Termination, Trace, Usage } from "@nonoka/core";
import { afterRunHasActed, pendingCallsOf, type Session } from "@nonoka/core/internal";
import type { AgentScope } from "../extensions/scope.js";
import { nextDeadlineOf, waitedForEvents } from "../journal/wake-time.js";
import { readTrace } from "../observe/read-trace.js";
import { PROGRAMS } from "../programs/programs.js";
import type { Environment } from "./environment.js";
import { visit } from "./visit.js";

interface Common {
  sessionId: string;
  /** This run's, across its pauses and crashes, with sub-agents included. */
  usage: Usage;
  /** This run's trace, with credentials redacted. It is read from the store, so the Runner must still be open. */
  trace(options?: { from?: number | undefined }): Promise<Trace>;
}

type Ending<Completed, Failed = unknown> =
  | ({ status: "completed" } & Completed)
  /** It needs a person or a host. `wakeAt`: the next deadline, of these calls or of any other wait. */
  | { status: "paused"; pending: PendingCall[]; wakeAt?: number }
  /** It needs only time or an event. `events` has the first hundred names that it waits for. */
  | { status: "waiting"; wakeAt?: number; events: string[] }
  /** `final`: it has been undone, or its `afterRun` has had effects, so `resume` will not try it again. */
  | ({ status: "failed"; termination: Termination; final?: true } & Failed)
  | { status: "cancelled"; termination: Termination };

interface Answer<Data> {
  data: Data;
  /** What the answer cites, if the vendor's tools gave it sources. */
  sources?: Citation[];
}

export type ReactResult<Data = string> = Common & { paradigm: "react" } & Ending<Answer<Data>>;

export type ReflectiveResult<Data = string> = Common & {
  paradigm: "reflective";
  /** How many answers have been judged. */
  iterations: number;
} & Ending<
    Answer<Data>,
    { /** The answer with the highest score, or else the last. */ best: JudgedAnswer | undefined }
  >;

export type PlanResult<Results = Record<string, unknown>> = Common & {
  paradigm: "plan";
  /** Why, by step id. */
  skipped: Record<string, string>;
} & Ending<{ data: Results }, { /** The results of the steps that did finish. */ partial: Partial<Results> }>;

export type WorkflowResult<Data = unknown> = Common & { paradigm: "workflow" } & Ending<{ data: Data }>;

/** How a run ended, or what it waits for. `paradigm` narrows `data`. */
export type RunResult<Data = string> = ReactResult<Data> | ReflectiveResult<Data> | PlanResult | WorkflowResult<Data>;

/** The result of the session's latest run, which must not be running. */
export async function runResult(
  env: Environment,
  agent: Agent,
  session: Session,
  parsed?: AgentScope["parsed"],
): Promise<RunResult<unknown>> {
  const { run } = session.root;
  const { status, paradigm, termination } = run;
  const result: Partial<Common> & Record<string, unknown> = {
    status,
    sessionId: session.id,
    paradigm,
    usage: { ...run.usage },
  };
  if (status === "paused") result.pending = pendingCallsOf(session);
  if (status === "waiting") result.events = waitedForEvents(session);
  const wakeAt = status === "paused" || status === "waiting" ? nextDeadlineOf(session) : undefined;
  if (wakeAt !== undefined) result.wakeAt = wakeAt;
  if (termination) result.termination = { ...termination };
  if (isFinal(session)) result.final = true;
  Object.assign(result, await PROGRAMS[paradigm].resultFields({ agent, session, parsed, reads: env.reads }));

  const { id, createdAt, owner, tenant, length: end } = session;
  const { firstSeq: start } = run;
  const trace: Common["trace"] = ({ from } = {}) =>
    visit(env, { id, createdAt, owner, tenant }, (reads) => readTrace(reads, id, { start, end, from }));
  // Not enumerable, so that a result is still plain data to `JSON.stringify` and `structuredClone`.
  Object.defineProperty(result, "trace", { value: trace });
  return result as Common as RunResult<unknown>;
}

/** The latest run has failed, and what a resume would go on from may have been undone. */
export function isFinal(session: Session): boolean {
  const { run } = session.root;
  return run.status === "failed" && (run.isFinal ?? afterRunHasActed(session, run));
}
