import { replay as replaySession } from "@nonoka/testing";
import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";

export async function replay(
  { terminal, project, json }: Invocation,
  _: unknown,
  [sessionId = ""]: readonly string[],
): Promise<number> {
  const session = await project.session(sessionId);
  const agent = await project.runnableOf(session, { offline: true });
  const outcome = await replaySession({ runner: await project.runner(), agent, sessionId, deps: await project.deps() });
  if (json) terminal.json(outcome);
  else terminal.printRow(outcome.report.trimEnd());
  return outcome.matches ? EXIT.completed : EXIT.failed;
}
