import { messageOf } from "@nonoka/core/internal";
import { connectMcp, type McpConnection } from "@nonoka/server";
import { readLines } from "../bridge/read-lines.js";
import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";
import { openQueue } from "../services/queue.js";
import { openService, runUntilStopped } from "../services/service.js";

interface McpServeOptions {
  wait?: number;
  queue?: string | true;
}

/** The same as the HTTP server's limit for a body. */
const MAX_LINE_BYTES = 10 * 1024 * 1024;

export async function serveMcp(cli: Invocation, options: McpServeOptions): Promise<number> {
  const { terminal, project } = cli;
  const queue = options.queue === undefined ? undefined : await openQueue(cli, options.queue);
  const service = await openService(cli);
  await queue?.check();
  const connection = await connectMcp({
    ...service,
    queue,
    waitMs: options.wait && options.wait * 1000,
    send: (message) => terminal.jsonInTurn(message),
    // Not the command that approves, since an editor's model may have a shell.
    whereToAnswer: (id) => `in the studio, or as this command shows: ${project.commandLine("sessions show", id)}`,
  });

  function announce(): void {
    terminal.note("Serving MCP on stdin and stdout.");
    void read(cli, connection);
  }
  await runUntilStopped(cli, announce, async () => {
    await connection.close();
    await service.runner.close();
    await queue?.close();
  });
  return EXIT.completed;
}

/** A client stops its server by closing stdin. Like SIGTERM, that cancels no run. */
async function read({ terminal, signals }: Invocation, connection: McpConnection): Promise<void> {
  const error = {
    code: -32600,
    message: `The message is over the limit of ${MAX_LINE_BYTES} bytes. Send less at once.`,
  };
  try {
    for await (const line of readLines(process.stdin, MAX_LINE_BYTES)) {
      if (line) connection.receive(line.toString());
      else terminal.json({ jsonrpc: "2.0", error });
    }
  } catch (cause) {
    terminal.warn(`Could not read stdin: ${messageOf(cause)}`);
  }
  signals.send("drain");
}
