import { createServer, serve as listen } from "@nonoka/server";
import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";
import { openQueue } from "../services/queue.js";
import { openService, runUntilStopped } from "../services/service.js";

interface ServeOptions {
  port: number;
  host: string;
  queue?: string | true;
}

export async function serve(cli: Invocation, options: ServeOptions): Promise<number> {
  const { terminal } = cli;
  const queue = options.queue === undefined ? undefined : await openQueue(cli, options.queue);
  const service = await openService(cli);
  await queue?.check();
  const given = process.env.NONOKA_TOKEN?.trim() || undefined;
  const server = createServer({ ...service, queue, token: given });
  const listener = await listen(server, options);

  function announce(): void {
    // One from the environment is known already, and must stay out of logs.
    const token = given ? undefined : server.token;
    if (cli.json) terminal.json({ url: listener.url, token });
    else terminal.print(`Listening on ${listener.url}\nToken: ${token ?? "the value of NONOKA_TOKEN"}`);
  }
  await runUntilStopped(cli, announce, async () => {
    await Promise.all([listener.close(), service.runner.close()]);
    await queue?.close();
  });
  return EXIT.completed;
}
