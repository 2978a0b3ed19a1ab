import { type Agent, type Awaitable, type Decision, NonokaError, type PendingCall } from "@nonoka/core";
import { findPartFault, isAgent, isObject, isWorkflow } from "@nonoka/core/internal";
import type { Runner } from "@nonoka/runtime";
import { z } from "zod";
import type { EvalCase } from "./cases/case.js";
import type { EvalReport, TrialReport } from "./report/report.js";
import type { ScorerEntry } from "./scorers/scorer.js";

export interface TrialInfo {
  caseId: string;
  /** Counted from 1. */
  trial: number;
  /** The same when a killed eval goes on, so it can name the trial's own database or folder. */
  sessionId: string;
}

export interface EvalProgress {
  done: number;
  total: number;
  failed: number;
  errors: number;
  /** The trial that has just ended. */
  last: TrialReport & TrialInfo;
}

export interface EvalOptions<Deps = unknown, Output = unknown, Expected = unknown, State = unknown> {
  /** An eval that was killed is found again by it. */
  name: string;
  /** Gives the store, the providers, the prices, the memory, the middleware and the intercepting hooks. */
  runner: Runner;
  agent: Agent<Deps, Output>;
  cases: readonly EvalCase<NoInfer<Output>, Expected, NoInfer<State>>[];
  /** For every case. A case with no scorer at all must give its `expected` answer exactly. */
  scorers?: readonly ScorerEntry<NoInfer<Output>, Expected, NoInfer<State>>[] | undefined;
  /** How many times each case is run. 1 by default. */
  trials?: number | undefined;
  /** How many trials run together. 4 by default. */
  concurrency?: number | undefined;
  deps?: NoInfer<Deps> | undefined;
  /** In place of `deps`, to give each trial a world of its own. */
  depsFor?: ((trial: TrialInfo) => Awaitable<NoInfer<Deps>>) | undefined;
  /** Reads the world when a trial ends. It is stored as JSON, and scorers get it as `state`. */
  stateOf?: ((deps: NoInfer<Deps>, trial: TrialInfo) => Awaitable<State>) | undefined;
  /** The tools that really run, even if they have side effects: all, or those whose names fit. `*` matches anything. */
  live?: boolean | readonly string[] | undefined;
  /** Answers a call that waits for a person. By default approvals are given, unless the case's `tools` reject them. */
  decide?: ((call: PendingCall, trial: TrialInfo) => Awaitable<Decision | undefined>) | undefined;
  /** Kills each trial's process every few commits. A new one takes over each time. */
  crashes?: boolean | undefined;
  /** An earlier report. The eval then fails only if it is worse than that by more than noise, or a new case fails. */
  baseline?: EvalReport | undefined;
  /** The least pass^1 with which the eval passes. 1 by default, or 0 with a baseline. */
  minPassRate?: number | undefined;
  /** Scores the last run's trials again, and does not run the agent. */
  rescore?: boolean | undefined;
  /** Starts anew even if the last run is unfinished. */
  fresh?: boolean | undefined;
  onProgress?: ((progress: EvalProgress) => unknown) | undefined;
  /** Aborting it leaves each trial at its next commit, for a later call to go on with, and rejects. */
  signal?: AbortSignal | undefined;
}

const MAX_TRIALS = 1000;
const MAX_TRIALS_IN_ALL = 100_000;

const text = z.string().regex(/\S/, "it is empty");
const count = z.int().min(1);
const callback = z.custom((value) => typeof value === "function", "it must be a function");
const content = z.custom(
  (value) =>
    typeof value === "string"
      ? /\S/.test(value)
      : Array.isArray(value) && value.length > 0 && !value.some(findPartFault),
  "it must be text, or a list of parts",
);
const scorers = z.array(
  z.union([callback, z.strictObject({ scorer: callback, atLeast: z.number().min(0).max(1) })], {
    error: "it must be a function, or { scorer, atLeast } with a score from 0 to 1",
  }),
);
const toolResult = z
  .strictObject({
    tool: text,
    args: z.record(z.string(), z.unknown()),
    result: z.unknown(),
    attachments: z.array(z.custom((part) => !findPartFault(part), "it must be an image or a file")),
    error: text,
    rejected: z.union([z.boolean(), z.string()]),
  })
  .partial()
  .required({ tool: true })
  .refine(({ result, error }) => result === undefined || error === undefined, "it has both a result and an error");
const evalCase = z
  .strictObject({
    id: text,
    prompt: content,
    history: z.array(
      z.looseObject({
        role: z.enum(["user", "assistant", "tool"]),
        content: z.union([z.string(), z.array(z.unknown())]),
      }),
    ),
    followUps: z.array(content),
    user: z.strictObject({ instructions: text, model: text.optional(), maxTurns: count.optional() }),
    expected: z.unknown(),
    tools: z.array(toolResult),
    scorers,
    owner: text,
    tenant: text,
  })
  .partial()
  .required({ id: true })
  .refine(
    ({ prompt, user, followUps }) => prompt ?? (user && !followUps),
    `it needs a "prompt", or else only a "user"`,
  );
const tally = z.int().min(0);
const OPTIONS = z
  .strictObject({
    name: text.max(100),
    runner: z.custom((runner) => isObject(runner) && "runReact" in runner, "it must be a Runner"),
    agent: z
      .custom<Agent>(isAgent, {
        error: "it must come from defineAgent()",
        abort: true,
      })
      .refine(
        (agent) => !isWorkflow(agent),
        "it is a workflow. Test that with crashTest, or give it to an agent as a tool",
      ),
    cases: z.array(evalCase).min(1, "there are none"),
    scorers,
    trials: count.max(MAX_TRIALS),
    concurrency: count,
    deps: z.unknown(),
    depsFor: callback,
    stateOf: callback,
    live: z.union([z.boolean(), z.array(text)], { error: "it must be true, or a list of tools' names" }),
    decide: callback,
    crashes: z.boolean(),
    baseline: z.custom(
      (report) =>
        z
          .object({
            cases: z.array(
              z.object({
                id: text,
                passed: tally.max(MAX_TRIALS),
                failed: tally.max(MAX_TRIALS),
                trials: z.array(z.object({})),
              }),
            ),
          })
          .safeParse(report).success,
      "it must be the report of an earlier eval",
    ),
    minPassRate: z.number().min(0).max(1),
    rescore: z.boolean(),
    fresh: z.boolean(),
    onProgress: callback,
    signal: z.instanceof(AbortSignal),
  })
  .partial()
  .required({ name: true, runner: true, agent: true, cases: true });

/** Refuses an eval that cannot be run as it is meant, before anything is paid for. */
export function checkOptions(options: EvalOptions): void {
  const [issue] = OPTIONS.safeParse(options).error?.issues ?? [];
  if (issue) {
    const id = issue.path[0] === "cases" && options.cases?.[Number(issue.path[1])]?.id;
    throw invalid(`${z.core.toDotPath(issue.path) || "The options"}${id ? ` ("${id}")` : ""}: ${issue.message}`);
  }
  const { cases, scorers = [], trials = 1, rescore, fresh } = options;
  if (rescore && fresh) throw invalid("Give rescore or fresh, not both");
  if (cases.length * trials > MAX_TRIALS_IN_ALL) throw invalid(`It has over ${MAX_TRIALS_IN_ALL} trials. Split it`);
  const ids = new Set<string>();
  for (const { id, expected, scorers: own = [] } of cases) {
    if (ids.has(id)) throw invalid(`Two cases have the id "${id}". Rename one`);
    if (expected === undefined && scorers.length + own.length === 0)
      throw invalid(`Nothing would check case "${id}". Give it a scorer, or an "expected" answer`);
    ids.add(id);
  }
}

export function invalid(fault: string): NonokaError {
  return new NonokaError("invalid_argument", `The eval cannot run. ${fault}.`);
}
