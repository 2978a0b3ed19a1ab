import { inspect } from "node:util";
import { type Awaitable, type JournalRecord, NonokaError } from "@nonoka/core";
import { canonicalJson } from "@nonoka/core/internal";
import type { RunResult } from "@nonoka/runtime";
import type { CrashPoint } from "./mortal-store.js";
import { isInDoubt, runTrial, type Scenario, type Trial } from "./trial.js";

export interface CrashReport {
  crashPoints: number;
  /** The crashes that left a call for a person to settle. That is safe, and a `recover` would spare them the trouble. */
  inDoubt: string[];
}

const MAX_FAILURES_SHOWN = 5;

/**
 * Runs a scenario once in peace, then once for each crash point: just before and just after each of its commits.
 * Throws a report if a crash repeats an effect, loses one, or changes how the run ends.
 *
 * `setUp` must give a fresh world each time.
 */
export async function crashTest<Deps>(setUp: () => Awaitable<Scenario<Deps>>): Promise<CrashReport> {
  const trial = async (point?: CrashPoint): Promise<Trial> => runTrial((await setUp()) as Scenario, point);
  const baseline = await trial();
  const again = await trial();
  assertUsable(baseline, again);
  // An answer that holds an id or a time differs anyway, and says nothing about a crash.
  const isAnswerSteady = answerOf(baseline) === answerOf(again);

  const report: CrashReport = { crashPoints: 0, inDoubt: [] };
  const failures: string[] = [];
  for (let commit = 1; commit <= baseline.commits; commit++) {
    for (const when of ["before", "after"] as const) {
      const crashed = await trial({ commit, when });
      if (!crashed.diedAt) continue;
      report.crashPoints++;
      const where = `${when} saving ${describeCommit(crashed.diedAt)} (commit ${commit})`;
      const faults = [...crashed.faults, ...compare(baseline, crashed)];
      if (isAnswerSteady && crashed.result.status === "completed" && answerOf(crashed) !== answerOf(baseline)) {
        faults.push(`The run gave ${answerOf(crashed)}. With no crash it gave ${answerOf(baseline)}.`);
      }
      if (faults.length > 0) failures.push([`Crashed ${where}:`, ...faults, ...hints(crashed)].join("\n  "));
      else if (isInDoubt(crashed.result)) report.inDoubt.push(where);
    }
  }
  if (failures.length === 0) return report;
  const summary = `The agent is not safe at ${failures.length} of ${report.crashPoints} crash points.`;
  throw new NonokaError("crash_test_failed", [summary, ...failures.slice(0, MAX_FAILURES_SHOWN)].join("\n\n"));
}

function answerOf({ result }: Trial): string | undefined {
  return "data" in result ? inspect(result.data, { depth: null, sorted: true, breakLength: Infinity }) : undefined;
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
  const isOver = !isInDoubt(crashed.result);
  const faults = [...new Set([...expected.keys(), ...actual.keys()])].flatMap((effect) => {
    const [wanted, got] = [expected.get(effect) ?? 0, actual.get(effect) ?? 0];
    if (got > wanted) return `This effect happened ${times(got)}, and ${times(wanted)} with no crash: ${effect}`;
    return got < wanted && isOver ? `This effect was lost: ${effect}` : [];
  });
  const [before, after] = [endingOf(baseline.result), endingOf(crashed.result)];
  const reasonOf = (ending: string): string | undefined => ending.split(":")[0];
  if (isOver && reasonOf(before) !== reasonOf(after)) faults.push(`The run ${after}. With no crash it ${before}.`);
  return faults;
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

function describeCommit(records: readonly JournalRecord[]): string {
  const record = records.findLast(({ type }) => type !== "loop_steered") ?? records.at(-1);
  if (record?.type === "tool_started") return `the start of ${record.tool}`;
  if (record?.type === "tool_finished") return `the result of ${record.tool}`;
  return record && "tool" in record ? `${record.type} for ${record.tool}` : String(record?.type);
}

function hints({ diedAt = [] }: Trial): string[] {
  const tools = new Set(
    diedAt.flatMap((record) => (record.type === "tool_finished" || record.type === "tool_started" ? record.tool : [])),
  );
  return [...tools].map(
    (tool) =>
      `Check ${tool}: readOnly must change nothing, idempotent must honour ctx.idempotencyKey, and recover must be right.`,
  );
}
