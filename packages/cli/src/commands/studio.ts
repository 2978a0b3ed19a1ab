import type { Schedule, Workflow, WorkflowEvent } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import { serveStudio } from "@nonoka/server";
import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";
import { decider } from "../runs/decisions.js";
import { runUntilStopped } from "../services/service.js";

export async function studio(cli: Invocation, { port, by }: { port: number; by?: string }): Promise<number> {
  const { project, terminal } = cli;
  const runner = await project.runner();
  await runner.listSessions({ limit: 1 });
  const listener = await serveStudio({
    runner,
    agents: await buildEach(cli, "Agent", (await project.config()).agents),
    ...(await loadWorkflows(cli)),
    schedules: await loadSchedules(cli),
    deps: () => project.deps(),
    logger: { error: ({ error }: { error?: string }, message) => terminal.warn(`${message} ${error}`) },
    port,
    decidedBy: decider(by),
  });
  const { url } = listener;
  await runUntilStopped(
    cli,
    () => (cli.json ? terminal.json({ url }) : terminal.print(`The studio is at ${url}`)),
    async () => void (await Promise.all([listener.close(), runner.close()])),
  );
  return EXIT.completed;
}

/** Someone who lacks an agent's API key can still read its sessions. */
async function buildEach<Built>(
  { terminal }: Invocation,
  noun: string,
  entries: Readonly<Record<string, { build(): Promise<Built> }>>,
): Promise<Built[]> {
  const building = Object.entries(entries).map(async ([name, entry]): Promise<Built[]> => {
    try {
      return [await entry.build()];
    } catch (error) {
      terminal.warn(`${noun} "${name}" cannot run here, but its sessions can be read. ${messageOf(error)}`);
      return [];
    }
  });
  return (await Promise.all(building)).flat();
}

async function loadWorkflows(cli: Invocation): Promise<{ workflows?: Workflow[]; events?: WorkflowEvent[] }> {
  const config = await cli.project.config();
  try {
    return { workflows: await buildEach(cli, "Workflow", await config.workflows()), events: await config.events() };
  } catch (error) {
    cli.terminal.warn(`Workflows cannot run here, but their sessions can be read. ${messageOf(error)}`);
    return {};
  }
}

/** They are only shown. The studio has no worker, so to look at a store starts no run in it. */
async function loadSchedules({ project, terminal }: Invocation): Promise<Schedule[]> {
  try {
    return await (await project.config()).schedules();
  } catch (error) {
    terminal.warn(`Schedules cannot be shown here, but their sessions can be read. ${messageOf(error)}`);
    return [];
  }
}
