// The sentences that the text and the HTML report share.
import type { Usage } from "@nonoka/core";
import { excerpt } from "@nonoka/core/internal";
import { type Comparison, sizeOf, sum, type Tally } from "../statistics/compare.js";
import type { PassRate } from "../statistics/pass-hat-k.js";
import { group } from "./group.js";
import type { CaseReport, EvalReport, ScorerSummary, TrialReport } from "./report.js";

export function headlineOf({ name, status, passed, failed, errors, cases }: EvalReport): string {
  const verdict = { passed: "passed", failed: "failed", error: "could not be scored" }[status];
  return `Eval "${name}" ${verdict}: ${tallyOf({ passed, failed, errors })}, in ${count(cases.length, "case")}.`;
}

export function tallyOf({ passed, failed, errors }: Tally & { errors: number }): string {
  return `${passed.toLocaleString("en-US")} of ${count(passed + failed + errors, "trial")} passed${errors > 0 ? `, ${count(errors, "error")}` : ""}`;
}

export function intervalOf({ low, high, cases }: PassRate): string {
  return `95% interval ${low.toFixed(3)} to ${high.toFixed(3)}, over ${count(cases, "case")}`;
}

export function scorerLineOf(scorer: ScorerSummary): string {
  return `${tallyOf(scorer)}${scorer.mean === null ? "" : `, mean ${scorer.mean.toFixed(2)}`}`;
}

/** What the run cost, and what happened to it on the way. */
export function factsOf({ usage, overhead, cases, notes }: EvalReport): string[] {
  const trials = cases.flatMap((each) => each.trials);
  const stored = trials.filter(({ wasStored }) => wasStored).length;
  const crashes = sum(trials.map((trial) => trial.crashes));
  return [
    `The agent made ${spendOf(usage)}.`,
    overhead.modelCalls > 0 && `Judges and simulated users made ${spendOf(overhead)}.`,
    stored > 0 && `${count(stored, "trial")} came from the store, with no new call of the agent's model.`,
    crashes > 0 && `A new process took a trial over ${count(crashes, "time")}.`,
    ...notes,
  ].filter((fact) => fact !== false);
}

export function comparisonOf({ verdict, before, after, pWorse, pBetter, added, removed }: Comparison): string {
  if (before === null || after === null) return "The baseline has none of these cases.";
  const p = Math.min(pWorse, pBetter);
  const finding = verdict === "same" ? "noise can explain that" : `it is ${verdict}`;
  const move = `pass^1 went from ${before.toFixed(3)} to ${after.toFixed(3)}, and ${finding} (p ${p < 0.001 ? "< 0.001" : `= ${p.toFixed(3)}`})`;
  const hint = verdict === "same" && after < before ? " More trials would tell." : "";
  const others =
    added.length + removed.length > 0 ? ` Not compared: ${added.length} new and ${removed.length} removed.` : "";
  return `Against the baseline, ${before === after && verdict === "same" ? `pass^1 is still ${after.toFixed(3)}` : move}.${hint}${others}`;
}

export function changeOf({ before, after, isSignificant }: Comparison["changed"][number]): string {
  return `${before.passed}/${sizeOf(before)} → ${after.passed}/${sizeOf(after)}${isSignificant ? ", which is more than noise by itself" : ""}`;
}

/** Why a trial has not passed, and which of its scorers broke down. */
export function faultsOf({ reason, scores }: TrialReport): string[] {
  const ofScorers = scores.flatMap(({ name, status, reason }) => {
    if (status === "error") return `${name} (error): ${reason}`;
    return status === "failed" ? `${name}: ${reason}` : [];
  });
  return reason === undefined ? ofScorers : [reason, ...ofScorers];
}

/** A case's trials that have not passed, grouped by their faults. */
export function troubledTrials({ trials }: CaseReport): [TrialReport, ...TrialReport[]][] {
  const troubled = trials.filter(({ status }) => status !== "passed");
  return [...group(troubled.map((trial) => [JSON.stringify(faultsOf(trial)), trial])).values()];
}

export function numbersOf(trials: readonly TrialReport[]): string {
  return `trial${trials.length > 1 ? "s" : ""} ${excerpt(trials.map(({ trial }) => trial).join(", "), 40)}`;
}

/** Those with a trial that has not passed, the worst first. */
export function troubledCases({ cases }: EvalReport): CaseReport[] {
  return cases.filter(({ failed, errors }) => failed + errors > 0).sort((a, b) => b.failed - a.failed);
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en-US")} ${noun}${amount === 1 ? "" : "s"}`;
}

function spendOf({ modelCalls, costUsd, unknownCalls, unpricedCalls }: Usage): string {
  const bound = unknownCalls + unpricedCalls > 0 ? "at least " : "";
  return `${count(modelCalls, "model call")}${costUsd === null ? "" : `, for ${bound}$${costUsd.toFixed(4)}`}`;
}
