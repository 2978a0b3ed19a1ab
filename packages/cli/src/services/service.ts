import { type Agent, NonokaError, type Schedule, type Workflow, type WorkflowEvent } from "@nonoka/core";
import type { Logger, Runner } from "@nonoka/runtime";
import type { Invocation } from "../invocation/execute.js";

/** What `serve`, `worker` and `mcp` run on. */
export interface Service {
  runner: Runner;
  agents: Agent[];
  workflows: Workflow[];
  events: WorkflowEvent[];
  schedules: Schedule[];
  deps: () => unknown;
  logger: Pick<Logger, "error">;
}

/** Builds everything now, so that a missing key or an unusable store stops the command before it takes any work. */
export async function openService({ project, terminal }: Invocation): Promise<Service> {
  const config = await project.config();
  const agents = await Promise.all(Object.values(config.agents).map((entry) => entry.build()));
  const workflows = await Promise.all(Object.values(await config.workflows()).map((entry) => entry.build()));
  if (agents.length + workflows.length === 0)
    throw new NonokaError("invalid_config", `${config.path} has no "agent" and no "agents", and no "workflows".`);
  const [events, schedules] = [await config.events(), await config.schedules()];
  const [runner, deps] = [await project.runner(), await project.deps()];
  await runner.listSessions({ limit: 1 });
  await requireDurableMemory(runner);
  function error({ sessionId, error }: { sessionId?: string; error?: string }, message: string): void {
    terminal.warn(`${message} ${sessionId === undefined ? "" : `Session ${sessionId}: `}${error}`);
  }
  return { runner, agents, workflows, events, schedules, deps: () => deps, logger: { error } };
}

/** A memory that fails in any other way costs only the calls that use it. */
async function requireDurableMemory({ memory }: Runner): Promise<void> {
  try {
    await memory?.list("-", { limit: 1 });
  } catch (error) {
    if (error instanceof NonokaError && error.code === "store_not_durable") throw error;
  }
}

/** Drains at Ctrl-C or SIGTERM. Neither cancels a service's runs: they are left for the next process. */
export function runUntilStopped(
  { signals, terminal }: Invocation,
  announce: () => void,
  drain: () => Promise<void>,
): Promise<void> {
  let stop: () => void = () => {};
  const stopped = new Promise<void>((resolve) => {
    stop = resolve;
  });
  return signals.handling(stop, async () => {
    announce();
    await stopped;
    const drained = drain();
    terminal.note("Stopping. Runs under way go on to their next commit.");
    await drained;
  });
}
