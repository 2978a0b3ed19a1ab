import type { CancelStatus } from "@nonoka/runtime";
import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";

const OUTCOMES: Record<CancelStatus, string> = {
  cancelled: "is cancelled",
  cancelling: "is being cancelled by the process that runs it",
  completed: "had already completed",
  failed: "had already failed",
};

export async function cancel(cli: Invocation, _: unknown, [sessionId = ""]: readonly string[]): Promise<number> {
  const status = await (await cli.project.runner()).cancel(sessionId);
  if (cli.json) cli.terminal.json({ sessionId, status });
  else cli.terminal.print(`Session ${sessionId} ${OUTCOMES[status]}.`);
  return EXIT.completed;
}
