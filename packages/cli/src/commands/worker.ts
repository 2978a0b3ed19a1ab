import { startWorker } from "@nonoka/worker-bullmq";
import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";
import { openService, queueUrl, runUntilStopped } from "../services/service.js";

export async function worker(cli: Invocation, options: { queue: string; concurrency: number }): Promise<number> {
  const { queue, concurrency } = options;
  const url = await queueUrl(cli);
  const service = await openService(cli);
  const running = await startWorker({ ...service, url, name: queue, concurrency });

  function announce(): void {
    const agents = service.agents.map(({ name }) => name);
    if (cli.json) cli.terminal.json({ queue, concurrency, agents });
    else cli.terminal.print(`Taking runs of ${agents.join(", ")} from the queue "${queue}", ${concurrency} at a time.`);
  }
  await runUntilStopped(cli, announce, () => running.close());
  return EXIT.completed;
}
