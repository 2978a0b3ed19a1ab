import { dirname, join } from "node:path";
import { type LoadedEval, loadEval } from "@nonoka/config/evals";
import { NonokaError } from "@nonoka/core";
import { type EvalReport, evaluate, textReport } from "@nonoka/evals";
import type { Runner } from "@nonoka/runtime";
import { sqliteStore } from "@nonoka/store-sqlite";
import { findEvalFiles, makeFolder, readBaseline, writeReports } from "../evals/files.js";
import { showProgress } from "../evals/progress-bar.js";
import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";

interface Options {
  agent?: string;
  case?: string[];
  trials?: number;
  concurrency?: number;
  baseline?: string;
  minPassRate?: number;
  live?: string[];
  crashes?: boolean;
  rescore?: boolean;
  fresh?: boolean;
  out?: string;
}

export async function runEvals(cli: Invocation, options: Options, given: readonly string[]): Promise<number> {
  const { terminal, project, json } = cli;
  const config = await project.config();
  const home = join(dirname(config.path), ".nonoka", "evals");
  const out = options.out ?? home;
  // Every file is read first, so that a mistake in the last does not come after paying for the others.
  const loaded: LoadedEval[] = [];
  for (const file of given.length > 0 ? given : findEvalFiles(config.path))
    loaded.push(await loadEval(config, file, { agent: options.agent, offline: options.rescore }));
  const evals = selected(loaded, options.case).map((each) => withFlags(each, options, out, loaded.length > 1));
  for (const folder of [home, out]) makeFolder(folder);
  // Trials stay out of the config's store, which may be production's.
  const runner = await config.runner.build({ checkpoint: sqliteStore({ path: join(home, "sessions.db") }) });

  const statuses = new Set<EvalReport["status"]>();
  for (const each of evals) {
    // A few cases go by a name of their own, so that they replace neither the whole eval's report nor its last run.
    const name = options.case ? `${each.name}.part` : each.name;
    const report = { ...(await run(cli, runner, { ...each, name: options.rescore ? each.name : name })), name };
    const written = writeReports(out, report);
    if (json) terminal.json(report);
    else terminal.print(`${statuses.size > 0 ? "\n" : ""}${textReport(report)}`);
    if (!json) terminal.note(`Reports: ${written.join(", ")}`, "dim");
    if (!json && report.scorers.some(({ errors }) => errors > 0))
      terminal.note("Once the scorer is mended, --rescore scores these trials again without running the agent.", "dim");
    if (!json && !options.rescore && report.cases.some(({ trials }) => trials.some(({ wasStored }) => wasStored)))
      terminal.note(
        "This went on with an unfinished run. If your code has changed since, start anew with --fresh.",
        "yellow",
      );
    statuses.add(report.status);
  }
  return statuses.has("failed") ? EXIT.failed : statuses.has("error") ? EXIT.unscored : EXIT.completed;
}

async function run({ terminal, signals }: Invocation, runner: Runner, options: LoadedEval): Promise<EvalReport> {
  const stopping = new AbortController();
  const onProgress = showProgress(terminal, options);
  const stopped = "The same command goes on from here, and pays for nothing twice.";
  return signals.handling(
    (stop) => {
      // A second Ctrl-C does not wait for the model calls under way.
      if (stopping.signal.aborted) process.kill(process.pid, "SIGKILL");
      stopping.abort(
        new NonokaError(stop === "cancel" ? "cancelled" : "terminated", `The eval was stopped. ${stopped}`),
      );
      terminal.note("Stopping, once the calls under way are saved…", "dim");
    },
    () => evaluate({ ...options, runner, onProgress, signal: stopping.signal }).finally(() => terminal.status("")),
  );
}

function selected(evals: readonly LoadedEval[], ids: readonly string[] | undefined): readonly LoadedEval[] {
  const twice = evals.find(({ name }, index) => evals.findIndex((other) => other.name === name) < index);
  if (twice) throw new NonokaError("invalid_config", `Two evals are named "${twice.name}". Give one another "name".`);
  if (!ids) return evals;
  const unknown = ids.find((id) => !evals.some(({ cases }) => cases.some((each) => each.id === id)));
  if (unknown !== undefined) throw new NonokaError("invalid_argument", `There is no case "${unknown}".`);
  return evals
    .map((each) => ({ ...each, cases: each.cases.filter(({ id }) => ids.includes(id)) }))
    .filter(({ cases }) => cases.length > 0);
}

function withFlags(loaded: LoadedEval, options: Options, out: string, isOneOfMany: boolean): LoadedEval {
  const { trials, concurrency, minPassRate, crashes, rescore, fresh, live: more = [] } = options;
  const { name } = loaded;
  const baseline =
    options.baseline && readBaseline(options.baseline, { name, out, isOneOfMany, isOverwritten: !options.case });
  const live = loaded.live === true || [...(loaded.live || []), ...more];
  const flags = Object.entries({ trials, concurrency, minPassRate, crashes, rescore, fresh, baseline, live });
  return { ...loaded, ...Object.fromEntries(flags.filter(([, value]) => value !== undefined)) };
}
