import type { Agent } from "@nonoka/core";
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
    agents: await loadAgents(cli),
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
async function loadAgents({ project, terminal }: Invocation): Promise<Agent[]> {
  const loading = Object.entries((await project.config()).agents).map(([name, entry]) =>
    entry.build().catch((error): never[] => {
      terminal.warn(`Agent "${name}" cannot run here, but its sessions can be read. ${messageOf(error)}`);
      return [];
    }),
  );
  return (await Promise.all(loading)).flat();
}
