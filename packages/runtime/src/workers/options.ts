import { type Agent, type Awaitable, NonokaError, type Schedule, type Workflow } from "@nonoka/core";
import { isAgent, isSchedule, isWorkflow, MAX_TIMEOUT_MS, withBackgroundAgents } from "@nonoka/core/internal";
import { assertKnownOptions } from "../control/options.js";
import type { Logger } from "../observe/scope.js";
import type { SessionInfo } from "../sessions/list.js";

export interface SessionRef {
  sessionId: string;
  /** The name of its agent or workflow. */
  agent: string;
  owner: string | undefined;
  tenant: string | undefined;
}

export interface WorkOptions<Deps = unknown> {
  agents?: readonly Agent<Deps>[] | undefined;
  /** With those that `w.start` starts. A schedule's, and those among an agent's `tools`, need not be listed. */
  workflows?: readonly Workflow<unknown, unknown, Deps>[] | undefined;
  schedules?: readonly Schedule<Deps>[] | undefined;
  /** Builds a run's deps each time that it is taken up, since they are never stored. */
  deps?: ((session: SessionRef) => Awaitable<Deps>) | undefined;
  /** How often to look for interrupted sessions, after doing so at once. 15,000 by default. With false, only at `sweep()`. */
  everyMs?: number | false | undefined;
  /** How often to look for sessions and schedules that are due. 250 by default, or false if `everyMs` is. */
  pollMs?: number | false | undefined;
  /** How many runs it starts together. One that is still going after `everyMs` makes room. 50 by default. */
  concurrency?: number | undefined;
  /** Is given the sessions that a sweep finds. Whoever gets one from it calls `takeUp`. False means that it had it already. */
  queue?: { wake(session: SessionInfo): Promise<unknown> } | undefined;
  /** Told of sessions that could not be resumed. `console` by default. */
  logger?: Pick<Logger, "error"> | undefined;
}

export function checkOptions(options: WorkOptions): void {
  const known = [
    "agents",
    "workflows",
    "schedules",
    "deps",
    "everyMs",
    "pollMs",
    "concurrency",
    "queue",
    "logger",
  ] as const;
  assertKnownOptions("work", options, known);
  const { agents = [], workflows = [], schedules = [], deps, concurrency = 1 } = options;
  const isListOf = (list: unknown, fits: (item: never) => boolean): boolean =>
    Array.isArray(list) && list.every(fits as never);
  const isPeriod = (ms: number | false = false): boolean => ms === false || (ms > 0 && ms <= MAX_TIMEOUT_MS);
  const fault =
    (!(options.agents || options.workflows || options.schedules) && "work needs agents, workflows or schedules") ||
    (!isListOf(agents, isAgent) && "agents must be a list of agents") ||
    (!isListOf(workflows, isWorkflow) && "workflows must be a list of workflows") ||
    (!isListOf(schedules, isSchedule) && "schedules must be a list of schedules") ||
    (new Set(schedules.map(({ name }) => name)).size < schedules.length && "each schedule needs a name of its own") ||
    (deps !== undefined &&
      typeof deps !== "function" &&
      "deps must be a function that gives them, such as () => ({ db })") ||
    (!(isPeriod(options.everyMs) && isPeriod(options.pollMs)) &&
      `everyMs and pollMs must be false, or from 1 to ${MAX_TIMEOUT_MS}`) ||
    (!(Number.isInteger(concurrency) && concurrency > 0) && "concurrency must be a whole number above 0");
  if (fault) throw new NonokaError("invalid_argument", `${fault}.`);
}

/** Its agents and workflows, by the names that sessions are tied to. */
export function agentsOf({ agents = [], workflows = [], schedules = [] }: WorkOptions): Map<string, Agent> {
  const byName = new Map<string, Agent>();
  for (const agent of [...agents, ...workflows, ...schedules.map(({ workflow }) => workflow)]) {
    if ((byName.get(agent.name) ?? agent) !== agent)
      throw new NonokaError("invalid_argument", `Two agents or workflows are named "${agent.name}". Rename one.`);
    byName.set(agent.name, agent);
  }
  // Those that an agent starts in the background are known without being listed.
  for (const flow of withBackgroundAgents(byName.values())) if (!byName.has(flow.name)) byName.set(flow.name, flow);
  return byName;
}
