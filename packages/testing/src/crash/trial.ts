import type { Agent, Awaitable, Content, Decision, JournalRecord, PendingCall, Plan, Trace } from "@nonoka/core";
import { findHistoryFault } from "@nonoka/core/internal";
import { memoryStore, Runner, type RunnerOptions, type RunResult } from "@nonoka/runtime";
import { type CrashPoint, mortalStore } from "./mortal-store.js";

/** One run in a world of its own. The model must be scripted with a function or `byTurn`, since a crash can repeat a request. */
export type Scenario<Deps = unknown> = Pick<
  RunnerOptions,
  "providers" | "hooks" | "middleware" | "prices" | "memory"
> & {
  /** A function is called for each process, so that what the tools keep in memory dies with it. */
  agent: Agent<Deps> | (() => Agent<Deps>);
  /** What has happened in the world, one entry for each effect. Leave out ids and times, which differ between runs. */
  effects(): Awaitable<readonly unknown[]>;
  /** Answers a pending call. By default approvals are approved, and any other pause ends the run there. */
  decide?(pending: PendingCall): Awaitable<Decision | undefined>;
  /** More checks, on a run that has reached its end. It throws to fail. */
  verify?(result: RunResult<unknown>, runner: Runner): Awaitable<void>;
  /** Clears the world away. */
  close?(): Awaitable<unknown>;
} & ({ prompt: Content } | { plan: Plan<unknown> }) &
  (unknown extends Deps ? { deps?: unknown } : { deps: NoInfer<Deps> });

export interface Trial {
  result: RunResult<unknown>;
  effects: readonly unknown[];
  /** What `verify` threw, and histories that a provider would refuse. */
  faults: string[];
  commits: number;
  diedAt: readonly JournalRecord[] | undefined;
}

/** Plays a scenario to its end, through one crash if a point is given. A new Runner takes over, as a new process would. */
export async function runTrial(scenario: Scenario, point: CrashPoint | undefined): Promise<Trial> {
  const { providers, hooks, middleware, prices, memory } = scenario;
  const disk = memoryStore();
  const faults: string[] = [];
  const decisions: Record<string, Decision> = {};
  const boot = (checkpoint: RunnerOptions["checkpoint"]): Runner => {
    const runner = new Runner({ checkpoint, providers, hooks, middleware, prices, memory, writeRetryMs: 0 });
    runner.hooks.on("onLlmRequest", ({ request }) => {
      const fault = findHistoryFault(request.messages);
      if (fault) faults.push(`The model was sent a history in which ${fault}.`);
    });
    return runner;
  };

  try {
    const first = mortalStore(disk, point);
    const result = await play(boot(first), scenario, decisions).catch((error) => {
      if (!first.diedAt) throw error;
      return play(boot(disk), scenario, decisions);
    });
    const effects = await scenario.effects();
    if (!point && !scenario.verify) faults.push(...(await findIdleness(result, boot(disk))));
    try {
      if (!isInDoubt(result)) await scenario.verify?.(result, boot(disk));
    } catch (error) {
      faults.push(`verify() threw: ${error instanceof Error ? error.message : error}`);
    }
    return { result, effects, faults, commits: first.commits, diedAt: first.diedAt };
  } finally {
    await scenario.close?.();
  }
}

/** A scenario that never gets to its effects would pass every crash. With `verify`, the test says what it expects. */
async function findIdleness(result: RunResult<unknown>, runner: Runner): Promise<string[]> {
  if ("termination" in result)
    return [`It ${result.status} (${result.termination.reason}): ${result.termination.message}`];
  if (result.status === "paused")
    return [`It waits for ${result.pending.map(({ tool }) => tool).join(", ")}. Answer with decide().`];
  for (let from: number | undefined = 0; from !== undefined; ) {
    const { spans, next }: Trace = await runner.getTrace(result.sessionId, { from });
    const refused = spans.find(
      ({ kind, status, details }) => kind === "tool" && status === "error" && !details.attempts,
    );
    if (refused) return [`A call never ran: ${refused.details.result}`];
    from = next;
  }
  return [];
}

export function isInDoubt(result: RunResult<unknown>): boolean {
  return result.status === "paused" && result.pending.some(({ kind }) => kind === "in_doubt");
}

/** As a careful caller would: the same request again, and the same decisions again. */
async function play(runner: Runner, scenario: Scenario, given: Record<string, Decision>): Promise<RunResult<unknown>> {
  const { deps, decide = approveOnly } = scenario;
  const agent = typeof scenario.agent === "function" ? scenario.agent() : scenario.agent;
  let result = await start(runner, agent, scenario);
  while (result.status === "paused") {
    const decisions: Record<string, Decision> = {};
    for (const pending of result.pending) {
      const decision = given[pending.id] ?? (await decide(pending));
      if (decision) decisions[pending.id] = decision;
    }
    if (Object.keys(decisions).length === 0) break;
    Object.assign(given, decisions);
    result = await runner.resume(agent, result.sessionId, { deps, decisions });
  }
  return result;
}

function start(runner: Runner, agent: Agent, scenario: Scenario): Promise<RunResult<unknown>> {
  const options = { deps: scenario.deps, requestId: "crash-test" };
  if ("plan" in scenario) return runner.runPlan(agent, scenario.plan as Plan, options);
  return agent.reflection
    ? runner.runReflective(agent, scenario.prompt, options)
    : runner.runReact(agent, scenario.prompt, options);
}

function approveOnly({ kind }: PendingCall): Decision | undefined {
  return kind === "approval" ? { type: "approve" } : undefined;
}
