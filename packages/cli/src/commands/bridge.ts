import { Bridge } from "../bridge/bridge.js";
import { MAX_LINE_BYTES } from "../bridge/messages.js";
import { readLines } from "../bridge/read-lines.js";
import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";

/** The end of stdin is not a cancel: a host may write its lines, close the pipe, and then read the answers. */
export async function bridge({ terminal, project, signals }: Invocation): Promise<number> {
  const link = new Bridge(project, (message) => terminal.json(message));
  let exitCode: number = EXIT.completed;
  await signals.handling(
    (stop) => {
      exitCode = stop === "cancel" ? EXIT.cancelled : EXIT.terminated;
      process.stdin.destroy();
      if (stop === "cancel") link.abort();
      else project.drain();
    },
    async () => {
      try {
        for await (const line of readLines(process.stdin, MAX_LINE_BYTES)) await link.receive(line);
      } catch (error) {
        if (exitCode === EXIT.completed) throw error;
      }
      await link.idle();
    },
  );
  return exitCode;
}
