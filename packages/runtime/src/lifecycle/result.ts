import {
  type Agent,
  type Attempt,
  NonokaError,
  type PendingCall,
  type Termination,
  type Trace,
  type Usage,
} from "@nonoka/core";
import { pendingCallsOf, type ReviewState, type Session } from "@nonoka/core/internal";
import { parseAnswer } from "../loop/review-answer.js";
import { planOutcome } from "../plans/plan-outcome.js";
import type { Environment } from "../run/environment.js";
import type { Scope } from "../run/scope.js";
import { REFLECTION } from "../steering/answer-reviewers.js";
import { readTrace } from "../trace/read-trace.js";

interface Common {
  sessionId: string;
  /** This run's, across its pauses and crashes, with sub-agents included. */
  usage: Usage;
  /** This run's trace, with credentials redacted. It is read from the store, so the Runner must still be open. */
  trace(): Promise<Trace>;
}

type Ending<Completed, Failed = unknown> =
  | ({ status: "completed" } & Completed)
  | { status: "paused"; pending: PendingCall[] }
  | ({ status: "failed"; termination: Termination } & Failed)
  | { status: "cancelled"; termination: Termination };

export type ReactResult<Data = string> = Common & { paradigm: "react" } & Ending<{ data: Data }>;

export type ReflectiveResult<Data = string> = Common & {
  paradigm: "reflective";
  /** How many answers have been judged. */
  iterations: number;
} & Ending<{ data: Data }, { /** The answer with the highest score, or else the last. */ best: Attempt | undefined }>;

export type PlanResult<Results = Record<string, unknown>> = Common & {
  paradigm: "plan";
  /** Why, by step id. */
  skipped: Record<string, string>;
} & Ending<{ data: Results }, { /** The results of the steps that did finish. */ partial: Partial<Results> }>;

/** How a run ended, or why it paused. `paradigm` narrows `data`. */
export type RunResult<Data = string> = ReactResult<Data> | ReflectiveResult<Data> | PlanResult;

/** The result of the session's latest run, which must not be running. */
export async function runResult(
  env: Environment,
  agent: Agent,
  session: Session,
  parsed?: Scope["parsed"],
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
  if (termination) result.termination = { ...termination };

  if (run.plan) {
    const { results, skipped } = planOutcome(run.plan);
    Object.assign(
      result,
      { skipped },
      status === "completed" && { data: results },
      status === "failed" && { partial: results },
    );
  } else if (status === "completed") {
    result.data = parsed && parsed.text === run.reply?.text ? parsed.data : await storedData(agent, session);
  }
  if (paradigm === "reflective") {
    const review = run.extensionState[REFLECTION] as ReviewState | undefined;
    Object.assign(result, { iterations: review?.attempts ?? 0 }, status === "failed" && { best: review?.best });
  }
  const { id, length } = session;
  const { firstSeq } = run;
  // Not enumerable, so that a result is still plain data to `JSON.stringify` and `structuredClone`.
  Object.defineProperty(result, "trace", { value: () => readTrace(env.store, id, firstSeq, length) });
  return result as Common as RunResult<unknown>;
}

async function storedData(agent: Agent, { id, root }: Session): Promise<unknown> {
  const parsed = await parseAnswer(agent, root.run.reply?.text ?? "");
  if ("value" in parsed) return parsed.value;
  throw new NonokaError(
    "output_changed",
    `Session "${id}" completed with an answer that the agent's output schema no longer accepts (${parsed.fault}). getSession() has its text.`,
  );
}
