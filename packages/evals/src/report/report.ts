import { redact, type Usage } from "@nonoka/core";
import { emptyUsage, isObject } from "@nonoka/core/internal";
import type { EvalOptions } from "../options.js";
import type { ScoreReport } from "../scorers/scorer.js";
import type { TranscriptEntry } from "../sessions/conversation.js";
import { type Comparison, compare, sum } from "../statistics/compare.js";
import { type PassRate, passRateOf } from "../statistics/pass-hat-k.js";
import { group } from "./group.js";
import { notesOf } from "./notes.js";
import { count } from "./wording.js";

/** `error`: a scorer, a judge or a model's server broke down. That counts neither as a pass nor as the agent's failure. */
type Status = "passed" | "failed" | "error";

interface Counts {
  passed: number;
  failed: number;
  errors: number;
}

export interface TrialReport {
  trial: number;
  sessionId: string;
  status: Status;
  /** Why, if it was not a scorer that decided. */
  reason?: string | undefined;
  output?: unknown;
  scores: ScoreReport[];
  /** Of the passing trials of a case, only one has it. */
  transcript?: TranscriptEntry[] | undefined;
  usage: Usage;
  /** What the simulated user and the judges used. */
  overhead: Usage;
  /** How many times another process took it over. */
  crashes: number;
  /** An earlier process had already played it. */
  wasStored: boolean;
}

export interface CaseReport extends Counts {
  id: string;
  trials: TrialReport[];
  /** If it has failed, a transcript with which it passed in the baseline. */
  baselineTranscript?: TranscriptEntry[] | undefined;
}

export interface ScorerSummary extends Counts {
  name: string;
  /** Null if it gave no score. */
  mean: number | null;
}

/** Plain JSON, with credentials redacted and long texts cut. A saved one can be the next run's `baseline`. */
export interface EvalReport extends Counts {
  name: string;
  runId: string;
  agent: string;
  status: Status;
  /** Why the eval has not passed. */
  problems: string[];
  /** What may make it mean less than it seems to. */
  notes: string[];
  /** For each k up to 10, and for the number of trials. */
  passHatK: PassRate[];
  scorers: ScorerSummary[];
  comparison?: Comparison | undefined;
  usage: Usage;
  overhead: Usage;
  cases: CaseReport[];
}

const MAX_TEXT_LENGTH = 4000;
const MAX_ITEMS = 200;

export function buildReport(options: EvalOptions, runId: string, byCase: readonly [string, TrialReport][]): EvalReport {
  const { name, agent, baseline } = options;
  const trials = byCase.map(([, trial]) => trial);
  const earlier = new Map(baseline?.cases.map((each) => [each.id, each]));
  const cases = [...group(byCase)].map(([id, ofCase]): CaseReport => {
    const counts = countsOf(ofCase);
    const passing =
      counts.failed > 0 && earlier.get(id)?.trials.find((each) => each.status === "passed" && each.transcript);
    return { id, ...counts, trials: ofCase, ...(passing && { baselineTranscript: passing.transcript }) };
  });
  const results = cases.map((each) =>
    each.trials.flatMap(({ status }) => (status === "error" ? [] : status === "passed")),
  );
  const most = trials.length / cases.length;
  const ks = [...new Set([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, most])].filter((k) => k <= most);
  const passHatK = ks.flatMap((k) => passRateOf(results, k) ?? []);
  const comparison =
    baseline && compare(earlier, new Map(cases.map(({ id, passed, failed }) => [id, { passed, failed }])));
  const counts = countsOf(trials);
  const failures = failuresOf(options, cases, passHatK[0], comparison);
  const errors = counts.errors > 0 ? [`${counts.errors} of ${count(trials.length, "trial")} could not be scored.`] : [];
  return {
    name,
    runId,
    agent: agent.name,
    status: failures.length > 0 ? "failed" : errors.length > 0 ? "error" : "passed",
    problems: [...failures, ...errors],
    notes: notesOf(options, trials),
    ...counts,
    passHatK,
    scorers: summariesOf(trials),
    ...(comparison && { comparison }),
    usage: totalUsage(trials.map(({ usage }) => usage)),
    overhead: totalUsage(trials.map(({ overhead }) => overhead)),
    cases,
  };
}

function failuresOf(
  { baseline, minPassRate = baseline ? 0 : 1 }: EvalOptions,
  cases: readonly CaseReport[],
  rate: PassRate | undefined,
  comparison: Comparison | undefined,
): string[] {
  const failing = cases.filter(({ failed }) => failed > 0);
  const added = new Set(comparison?.added);
  const unexcused = failing.filter(({ id }) => added.has(id)).length;
  // A mean of fractions can fall a rounding error short of the rate that it equals.
  const isLow = rate !== undefined && rate.value < minPassRate - 1e-9;
  return [
    isLow &&
      (minPassRate === 1
        ? `${failing.length} of ${count(cases.length, "case")} failed a trial.`
        : `pass^1 is ${rate.value.toFixed(3)}, and must be at least ${minPassRate}.`),
    comparison?.verdict === "worse" && "It is worse than the baseline, by more than noise.",
    unexcused > 0 && `${unexcused} of the cases that the baseline lacks failed a trial.`,
  ].filter((problem) => problem !== false);
}

function summariesOf(trials: readonly TrialReport[]): ScorerSummary[] {
  const byName = group(trials.flatMap(({ scores }) => scores.map((each): [string, ScoreReport] => [each.name, each])));
  return [...byName].map(([name, reports]) => {
    const scores = reports.flatMap(({ score }) => score ?? []);
    return { name, ...countsOf(reports), mean: scores.length > 0 ? sum(scores) / scores.length : null };
  });
}

function countsOf(items: readonly { status: string }[]): Counts {
  const having = (wanted: Status): number => items.filter(({ status }) => status === wanted).length;
  return { passed: having("passed"), failed: having("failed"), errors: having("error") };
}

export function totalUsage(parts: readonly Usage[]): Usage {
  const total = emptyUsage();
  for (const part of parts)
    for (const key of Object.keys(total) as (keyof Usage)[])
      if (part[key] !== null) total[key] = (total[key] ?? 0) + part[key];
  return total;
}

/** Reports are kept by CI and passed around. */
export function shareable<Trial extends Pick<TrialReport, "output" | "transcript">>(trial: Trial): Trial {
  const json = JSON.stringify(trial, (_, value) => (typeof value === "bigint" ? String(value) : value));
  const { transcript, ...rest } = redact(JSON.parse(json));
  return { ...(shortened(rest) as Trial), transcript: transcript.map(shortened) };
}

function shortened(value: unknown): unknown {
  if (typeof value === "string")
    return value.length > MAX_TEXT_LENGTH
      ? structuredClone(`${value.slice(0, MAX_TEXT_LENGTH).toWellFormed()}…`)
      : value;
  if (Array.isArray(value))
    return [...value.slice(0, MAX_ITEMS).map(shortened), ...(value.length > MAX_ITEMS ? ["…"] : [])];
  return isObject(value)
    ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, shortened(item)]))
    : value;
}
