import { checkOptions, type EvalOptions } from "./options.js";
import { preflight } from "./preflight.js";
import { buildReport, type EvalReport, type TrialReport } from "./report/report.js";
import { openRun } from "./trials/eval-run.js";
import { runTrial, trialsOf } from "./trials/trial.js";

type NeededDeps<Deps> = unknown extends Deps ? unknown : { deps: unknown } | { depsFor: unknown } | { rescore: true };

/**
 * Runs each case, scores it, and reports. A tool with side effects does not run unless it is `live`. Each trial is a
 * session, so after a kill the same call goes on where the last one was.
 *
 * @example
 * ```ts
 * import type { Agent } from "@nonoka/core";
 * import { assertPassed, effectCounts, evaluate } from "@nonoka/evals";
 * import type { Runner } from "@nonoka/runtime";
 *
 * export async function check(runner: Runner, agent: Agent) {
 *   const cases = [{ id: "teapot", prompt: "Refund the teapot in order 7." }];
 *   const scorers = [effectCounts({ refund: 1 })];
 *   assertPassed(await evaluate({ name: "refunds", runner, agent, cases, scorers, trials: 4 }));
 * }
 * ```
 */
export function evaluate<Deps, Output, Expected = Output, State = undefined>(
  options: EvalOptions<Deps, Output, Expected, State> & NeededDeps<Deps>,
): Promise<EvalReport>;
export async function evaluate(options: EvalOptions): Promise<EvalReport> {
  checkOptions(options);
  preflight(options);
  const { concurrency = 4, onProgress } = options;
  const failure = new AbortController();
  const signal = AbortSignal.any([failure.signal, options.signal ?? []].flat());
  const run = await openRun(options, signal);
  const trials = trialsOf(run);
  const reports: TrialReport[] = [];
  const counts = { done: 0, total: trials.length, failed: 0, errors: 0 };
  const shown = new Set<string>();
  let isFinished = true;

  const queue = trials.entries();
  async function work(): Promise<void> {
    for (const [index, trial] of queue) {
      signal.throwIfAborted();
      const { report, hasEnded } = await runTrial(run, trial);
      // One passing transcript of a case is enough to set beside those that fail.
      if (report.status === "passed" && shown.has(trial.case.id)) report.transcript = undefined;
      if (report.status === "passed") shown.add(trial.case.id);
      reports[index] = report;
      isFinished &&= hasEnded;
      counts.done++;
      if (report.status !== "passed") counts[report.status === "failed" ? "failed" : "errors"]++;
      await onProgress?.({ ...counts, last: { ...report, ...trial.info } });
    }
  }
  // The others are left at a commit before this rejects, so that nothing runs on behind the caller's back.
  const workers = Array.from({ length: Math.min(concurrency, trials.length) }, () =>
    work().catch((error) => failure.abort(error)),
  );
  await Promise.all(workers);
  signal.throwIfAborted();
  if (isFinished) await run.finish();
  return buildReport(
    options,
    run.id,
    trials.map(({ case: { id } }, index) => [id, reports[index] as TrialReport]),
  );
}
