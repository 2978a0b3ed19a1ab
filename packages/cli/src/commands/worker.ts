import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";
import { requireQueue } from "../services/queue.js";
import { openService, runUntilStopped } from "../services/service.js";

export async function worker(cli: Invocation, options: { queue?: string; concurrency: number }): Promise<number> {
  const { concurrency } = options;
  const config = await cli.project.config();
  const queue = options.queue ?? (config.queue && "runs");
  const address = queue === undefined ? undefined : await requireQueue(cli);
  const { runner, events: _, ...work } = await openService(cli);

  let drain = (): Promise<void> => runner.close();
  if (address === undefined) runner.work({ ...work, concurrency });
  else {
    const { startWorker } = await import("@nonoka/worker-bullmq");
    const running = await startWorker({ ...work, ...address, runner, name: queue, concurrency });
    drain = () => running.close();
  }

  function announce(): void {
    const [agents, workflows, schedules] = [namesOf(work.agents), namesOf(work.workflows), namesOf(work.schedules)];
    if (cli.json) {
      cli.terminal.json({ queue, concurrency, agents, workflows, schedules });
      return;
    }
    const source = queue === undefined ? "the store" : `the queue "${queue}"`;
    cli.terminal.print(
      `Taking runs of ${[...agents, ...workflows].join(", ")} from ${source}, ${concurrency} at a time.`,
    );
    if (schedules.length > 0) cli.terminal.print(`Schedules: ${schedules.join(", ")}`);
  }
  await runUntilStopped(cli, announce, drain);
  return EXIT.completed;
}

function namesOf(list: readonly { name: string }[]): string[] {
  return list.map(({ name }) => name);
}
