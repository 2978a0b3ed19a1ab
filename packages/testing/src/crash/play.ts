import type { Agent, Decision, PendingCall, Plan, Workflow } from "@nonoka/core";
import type { SessionRow } from "@nonoka/core/store";
import type { ResumeOptions, Runner, RunResult } from "@nonoka/runtime";
import { forProcess, type Scenario } from "./scenario.js";
import type { World } from "./world.js";

/** How the run stands, and how each child that the scenario lists does. */
export interface Outcome {
  result: RunResult<unknown>;
  children: { name: string; result: RunResult<unknown> }[];
}

/** A workflow's session id, and so the start of its children's. */
const SESSION_ID = "crash-test";

/**
 * Plays one process as a careful caller and a worker would: the same request again, and the same decisions again. It
 * moves one session at a time, chosen only by what is on disk, so that a crash does not change what comes first.
 */
export async function play(runner: Runner, scenario: Scenario, world: World, signal?: AbortSignal): Promise<Outcome> {
  const { deps, decide = approveOnly } = scenario;
  const options = { deps, signal };
  const root: Agent = forProcess("workflow" in scenario ? scenario.workflow : scenario.agent);
  const listed: readonly Agent<never>[] = forProcess(scenario.children ?? []);
  const started = await start(runner, root, scenario, options);
  const rootId = started.sessionId;
  // A repeated start gives the first run's result, and a child's message may have begun another since.
  const latest = new Map(listed.length === 0 ? [[rootId, started]] : []);
  const agentOf = ({ id, agent }: SessionRow): Agent | undefined =>
    id === rootId ? root : (listed.find(({ name }) => name === agent) as Agent | undefined);

  async function resume(row: SessionRow, more?: ResumeOptions): Promise<RunResult<unknown>> {
    const result = await runner.resume(agentOf(row) as Agent, row.id, { ...options, ...more });
    latest.set(row.id, result);
    return result;
  }

  async function look(row: SessionRow): Promise<RunResult<unknown>> {
    return latest.get(row.id) ?? resume(row, { onlyIfInterrupted: true });
  }

  async function rows(): Promise<SessionRow[]> {
    const all = await Promise.all([...world.sessionIds].map((id) => world.disk.describe(id)));
    return all.filter((row): row is SessionRow => row !== undefined && agentOf(row) !== undefined);
  }

  async function isDue({ id, wakeAt = Infinity }: SessionRow): Promise<boolean> {
    return wakeAt <= world.clock.now() || (await world.disk.readInbox(id, { count: 1, bytes: 0 })).length > 0;
  }

  async function answer(pending: readonly PendingCall[]): Promise<Record<string, Decision> | undefined> {
    const decisions: Record<string, Decision> = {};
    for (const call of pending) {
      const decision = world.decisions[call.id] ?? (await decide(call));
      if (decision) decisions[call.id] = decision;
    }
    Object.assign(world.decisions, decisions);
    return Object.keys(decisions).length > 0 ? decisions : undefined;
  }

  /** False once nothing more can happen. */
  async function step(): Promise<boolean> {
    const sessions = await rows();
    const interrupted = sessions.find(({ status }) => status === "running");
    if (interrupted) return Boolean(await resume(interrupted));
    for (const row of sessions) {
      // A run that has failed is not tried again, though it sends a result that it owes.
      if (await isDue(row)) return Boolean(await resume(row, { onlyIfInterrupted: row.status === "failed" }));
      const result = row.status === "paused" ? await look(row) : undefined;
      if (result?.status !== "paused") continue;
      const decisions = await answer(result.pending);
      if (decisions) return Boolean(await resume(row, { decisions }));
      // To let time pass would make a run that waits for a person take another branch.
      if (isInDoubt(result)) return false;
    }
    return world.moveOn(Math.min(...sessions.map(({ wakeAt = Infinity }) => wakeAt)));
  }

  while (await step());
  const ends: Outcome["children"] = [];
  for (const row of await rows()) ends.push({ name: row.agent, result: await look(row) });
  return { result: ends[0]?.result as RunResult<unknown>, children: ends.slice(1) };
}

export function isInDoubt(result: RunResult<unknown>): boolean {
  return result.status === "paused" && result.pending.some(({ kind }) => kind === "in_doubt");
}

function start(
  runner: Runner,
  agent: Agent,
  scenario: Scenario,
  given: { deps: unknown; signal: AbortSignal | undefined },
): Promise<RunResult<unknown>> {
  const options = { ...given, requestId: "crash-test" };
  if ("workflow" in scenario)
    return runner.runWorkflow(agent as Workflow, scenario.input, { ...options, sessionId: SESSION_ID });
  if ("plan" in scenario) return runner.runPlan(agent, scenario.plan as Plan, options);
  return agent.reflection
    ? runner.runReflective(agent, scenario.prompt, options)
    : runner.runReact(agent, scenario.prompt, options);
}

function approveOnly({ kind }: PendingCall): Decision | undefined {
  return kind === "approval" ? { type: "approve" } : undefined;
}
