import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";
import { sessionNotFound } from "../invocation/project.js";

export async function remove(cli: Invocation, _: unknown, [sessionId = ""]: readonly string[]): Promise<number> {
  if (!(await (await cli.project.runner()).deleteSession(sessionId))) throw sessionNotFound(sessionId);
  if (cli.json) cli.terminal.json({ deleted: [sessionId] });
  else cli.terminal.print(`Deleted session ${sessionId}.`);
  return EXIT.completed;
}
