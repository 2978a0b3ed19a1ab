import type { Agent, Awaitable, Usage } from "@nonoka/core";
import type { ReactResult } from "@nonoka/runtime";
import type { EvalCall, TranscriptEntry } from "../sessions/conversation.js";

export interface ScorerArgs<Output = unknown, Expected = unknown, State = unknown> {
  /** The text of the user's first message. */
  input: string;
  /** The agent's last answer, parsed if it has an `output` schema. Otherwise it may be a question. */
  output: Output;
  /** The case's. */
  expected?: Expected;
  /** In the order that they were asked for, whether or not they ran. */
  calls: readonly EvalCall[];
  transcript: readonly TranscriptEntry[];
  usage: Usage;
  /** What the eval's `stateOf` gave when the trial ended. */
  state: State;
}

export interface ScorerContext {
  /** The agent's first model. */
  model: string;
  /** Asks another agent. Its answer is stored with the trial, so the same question is paid for once. */
  ask<Data>(agent: Agent<unknown, Data>, prompt: string): Promise<ReactResult<Data>>;
}

export interface Score {
  name: string;
  /** From 0 to 1. With null, the scorer does not apply to this trial. */
  score: number | boolean | null;
  /** Shown in reports. So is `metadata.rationale`, where autoevals puts it. */
  reason?: string | undefined;
  metadata?: Readonly<Record<string, unknown>> | undefined;
  /** The scorer could not do its work. That is the same as throwing. */
  error?: unknown;
}

/**
 * Grades one trial. A function from autoevals is one as it is.
 *
 * @example
 * ```ts
 * import type { Scorer } from "@nonoka/evals";
 *
 * const isBrief: Scorer<string> = ({ output }) => ({ name: "brief", score: output.length < 200 });
 * ```
 */
export type Scorer<Output = unknown, Expected = unknown, State = unknown> = (
  args: ScorerArgs<Output, Expected, State>,
  context: ScorerContext,
) => Awaitable<Score>;

/** A trial passes a scorer with a score of 1, or of `atLeast`. */
export type ScorerEntry<Output = unknown, Expected = unknown, State = unknown> =
  Scorer<Output, Expected, State> | { scorer: Scorer<Output, Expected, State>; atLeast: number };

export interface ScoreReport {
  name: string;
  status: "passed" | "failed" | "skipped" | "error";
  score: number | null;
  reason?: string | undefined;
}

const BUILT_IN = Symbol.for("nonoka.builtInScorer");

/** Ours cost nothing to run again, so their scores are never stored. The name is what an error is reported under. */
export function builtIn(name: string, grade: (...given: Parameters<Scorer>) => Awaitable<Omit<Score, "name">>): Scorer {
  const scorer: Scorer = async (...given) => ({ name, ...(await grade(...given)) });
  return Object.defineProperties(scorer, { name: { value: name }, [BUILT_IN]: { value: true } });
}

const MODEL = Symbol.for("nonoka.scorerModel");

/** Says which model a scorer is going to ask, so that a misspelt one is found before the trials are paid for. */
export function asking(model: string | undefined, scorer: Scorer): Scorer {
  return Object.defineProperty(scorer, MODEL, { value: model });
}

export function modelOf(entry: ScorerEntry): string | undefined {
  return Reflect.get(typeof entry === "function" ? entry : entry.scorer, MODEL);
}

export function isBuiltIn(scorer: Scorer): boolean {
  return BUILT_IN in scorer;
}

/** Passes unless there is a fault. */
export function unless(fault: string | false | undefined): Omit<Score, "name"> {
  return fault ? { score: 0, reason: fault } : { score: 1 };
}
