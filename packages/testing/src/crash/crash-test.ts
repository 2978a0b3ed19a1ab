import { inspect } from "node:util";
import { type Awaitable, NonokaError } from "@nonoka/core";
import { canonicalJson } from "@nonoka/core/internal";
import type { RunResult } from "@nonoka/runtime";
import type { CrashPoint } from "./life.js";
import type { Outcome } from "./play.js";
import type { Scenario } from "./scenario.js";
import { needsPerson, runTrial, type Trial } from "./trial.js";

export interface CrashReport {
  crashPoints: number;
  /** The crashes that left a call for a person to settle. That is safe, and a `recover` would spare them the trouble. */
  inDoubt: string[];
}

const MAX_FAILURES_SHOWN = 5;

/**
 * Runs a scenario with no crash, then once for each crash point: just before and just after each of its commits, and
 * each of its calls on something `crashable`. Throws a report if a crash repeats an effect, loses one, or changes how
 * the run ends.
 *
 * `setUp` must give a fresh world each time.
 *
 * @example
 * ```ts
 * await crashTest(() => {
 *   const ledger: string[] = [];
 *   const pay = tool({ name: "pay", description: "Pay order 7.", run: () => ledger.push("order 7") });
 *   return {
 *     agent: defineAgent({ name: "clerk", model: "scripted/demo", tools: [pay] }),
 *     providers: [scriptedModel(byTurn([calls("pay"), "Paid."]))],
 *     prompt: "Pay.",
 *     effects: () => ledger,
 *   };
 * });
 * ```
 */
export async function crashTest<Deps, Input = unknown>(
  setUp: () => Awaitable<Scenario<Deps, Input>>,
): Promise<CrashReport> {
  const startedAt = Date.now();
  const trial = async (point?: CrashPoint): Promise<Trial> => runTrial((await setUp()) as Scenario, startedAt, point);
  const baseline = await trial();
  const again = await trial();
  assertUsable(baseline, again);
  // An answer that holds an id or a time differs anyway, and says nothing about a crash.
  const isAnswerSteady = answerOf(baseline) === answerOf(again);

  const report: CrashReport = { crashPoints: 0, inDoubt: [] };
  const failures: string[] = [];
  // From the second run: calls are counted only once `crashable` has been used, which may be midway through the first.
  for (const point of crashPointsOf(again)) {
    const crashed = await trial(point);
    const { crash, outcome } = crashed;
    if (!crash) continue;
    report.crashPoints++;
    const faults = [...crashed.faults, ...compare(baseline, crashed)];
    const isInDoubt = outcome !== undefined && needsPerson(outcome);
    const hasAnswer = outcome?.result.status === "completed" && !isInDoubt;
    if (isAnswerSteady && hasAnswer && answerOf(crashed) !== answerOf(baseline))
      faults.push(`The run gave ${answerOf(crashed)}. With no crash it gave ${answerOf(baseline)}.`);
    const hints = outcome ? crash.suspects.map(hintFor) : [];
    if (faults.length > 0) failures.push([`Crashed ${crash.where}:`, ...faults, ...hints].join("\n  "));
    else if (isInDoubt) report.inDoubt.push(crash.where);
  }
  if (failures.length === 0) return report;
  const subject = baseline.outcome?.result.paradigm === "workflow" ? "workflow" : "agent";
  const summary = `The ${subject} is not safe at ${failures.length} of ${report.crashPoints} crash points.`;
  throw new NonokaError("crash_test_failed", [summary, ...failures.slice(0, MAX_FAILURES_SHOWN)].join("\n\n"));
}

function* crashPointsOf({ passed }: Trial): Generator<CrashPoint> {
  for (const place of ["commit", "call"] as const) {
    for (let number = 1; number <= passed[place]; number++)
      for (const when of ["before", "after"] as const) yield { place, number, when };
  }
}

function answerOf({ outcome }: Trial): string | undefined {
  if (!outcome || !("data" in outcome.result)) return undefined;
  return inspect(outcome.result.data, { depth: null, sorted: true, breakLength: Infinity });
}

function assertUsable(baseline: Trial, again: Trial): void {
  const [fault] = baseline.faults;
  if (fault) throw new NonokaError("crash_test_failed", `The scenario fails even with no crash. ${fault}`);
  const [difference] = compare(baseline, again);
  if (!difference) return;
  const advice = "Create the world inside the function, and leave ids and times out of effects().";
  throw new NonokaError("crash_test_failed", `Two runs with no crash differ. ${advice}\n  ${difference}`);
}

function compare(baseline: Trial, crashed: Trial): string[] {
  const expected = tally(baseline.effects);
  const actual = tally(crashed.effects);
  // A run that waits for a person has not done everything yet, and may not do anything twice.
  const ended = crashed.outcome && !needsPerson(crashed.outcome) ? crashed.outcome : undefined;
  const faults = [...new Set([...expected.keys(), ...actual.keys()])].flatMap((effect) => {
    const [wanted, got] = [expected.get(effect) ?? 0, actual.get(effect) ?? 0];
    if (got > wanted) return `This effect happened ${times(got)}, and ${times(wanted)} with no crash: ${effect}`;
    return got < wanted && ended ? `This effect was lost: ${effect}` : [];
  });
  return ended && baseline.outcome ? [...faults, ...compareEndings(baseline.outcome, ended)] : faults;
}

function compareEndings(baseline: Outcome, crashed: Outcome): string[] {
  const reasonOf = (result: RunResult<unknown>): string | undefined => endingOf(result).split(":")[0];
  if (reasonOf(baseline.result) !== reasonOf(crashed.result))
    return [`The run ${endingOf(crashed.result)}. With no crash it ${endingOf(baseline.result)}.`];
  const [before, after] = [baseline, crashed].map(({ children }) =>
    children
      .map(({ name, result }) => `"${name}" ${reasonOf(result)}`)
      .sort()
      .join(", "),
  );
  return before === after ? [] : [`Its children: ${after || "none"}. With no crash: ${before || "none"}.`];
}

function tally(effects: readonly unknown[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const effect of effects.map(canonicalJson)) counts.set(effect, (counts.get(effect) ?? 0) + 1);
  return counts;
}

function times(count: number): string {
  return ["never", "once", "twice"][count] ?? `${count} times`;
}

function endingOf(result: RunResult<unknown>): string {
  return "termination" in result
    ? `${result.status} (${result.termination.reason}): ${result.termination.message}`
    : result.status;
}

function hintFor(tool: string): string {
  return `Check ${tool}: readOnly must change nothing, idempotent must honour ctx.idempotencyKey, and recover must be right.`;
}
