import { randomBytes } from "node:crypto";
import { agentsWithin, toolsOf } from "@nonoka/core/internal";
import { Runner, type RunnerOptions } from "@nonoka/runtime";
import type { EvalCase } from "../cases/case.js";
import { digestOf } from "../digest.js";
import { type EvalOptions, invalid } from "../options.js";
import { evalOptionsOf } from "./eval-runner.js";
import { Notes } from "./notes.js";
import { StandIn } from "./stand-in.js";

/** One run of an eval, which may take several processes. */
export interface EvalRun {
  id: string;
  options: EvalOptions;
  signal: AbortSignal;
  runnerOptions: RunnerOptions;
  /** For reading, and for the judge and the simulated user. Each trial is played by a Runner of its own. */
  runner: Runner;
  notes: Notes;
  /** From here on, the next call starts a new run. */
  finish(): Promise<void>;
}

interface LastRun {
  id: string;
  fingerprint: string;
  trials: number;
  isFinished: boolean;
}

/** Goes on with the eval's last run if that is unfinished and nothing has changed. Otherwise it starts another. */
export async function openRun(options: EvalOptions, signal: AbortSignal): Promise<EvalRun> {
  const { name, rescore, fresh, trials = 1 } = options;
  const runnerOptions = evalOptionsOf(options.runner);
  // An agent that a scorer asks may have tools too.
  const middleware = [runnerOptions.middleware ?? [], new StandIn([], false, []).middleware].flat();
  const runner = new Runner({ ...runnerOptions, middleware });
  const notes = new Notes(runner, signal);
  const noteId = `eval-${digestOf(name)}`;
  const last = await notes.read<LastRun>(noteId);
  const common = { signal, runnerOptions, runner, notes };
  if (rescore) {
    if (!last) throw invalid(`This store has no run of "${name}" to score again. Run it first`);
    return { ...common, id: last.id, options: { ...options, trials: last.trials }, finish: async () => {} };
  }

  const fingerprint = fingerprintOf(options, runnerOptions);
  const goesOn = last && !last.isFinished && last.fingerprint === fingerprint && !fresh;
  const run = { id: goesOn ? last.id : randomBytes(4).toString("hex"), fingerprint, trials, isFinished: false };
  await notes.write(noteId, run);
  return { ...common, id: run.id, options, finish: () => notes.write(noteId, { ...run, isFinished: true }) };
}

/** Without how it is scored, so that its trials can be scored again in another way. */
export function digestOfCase({ scorers: _, expected: __, ...played }: EvalCase): string {
  return digestOf(JSON.parse(JSON.stringify(played)));
}

/** Differs if the cases do, or the middleware, or the settings, prompts, tools or source text of any agent within reach. */
function fingerprintOf(
  { agent, cases, live = false, crashes = false, decide }: EvalOptions,
  { middleware, hooks }: RunnerOptions,
): string {
  const agents = [...agentsWithin(agent)].map((each) => ({
    ...each,
    output: each.output?.jsonSchema,
    tools: [...toolsOf(each).values()].map((tool) => ({ ...tool, parameters: undefined })),
  }));
  const parts = [cases.map(digestOfCase), agents, middleware, hooks, live, crashes, decide];
  const seen = new WeakSet<object>();
  const plain = (key: string, value: unknown): unknown => {
    // A schema's default may be computed, and then differs in each process.
    if (key === "default") return undefined;
    if (typeof value === "function" || typeof value === "bigint") return String(value);
    if (typeof value !== "object" || value === null) return value;
    // An instance of a class, such as an extension with a client in it, has state that differs from process to process.
    if (!Array.isArray(value) && Object.getPrototypeOf(value) !== Object.prototype) return String(value.constructor);
    return seen.has(value) ? undefined : seen.add(value) && value;
  };
  return digestOf(JSON.stringify(parts, plain));
}
