import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";

export async function fork(
  { terminal, project, json }: Invocation,
  { at, session }: { at?: number; session?: string },
  [forkedFrom = ""]: readonly string[],
): Promise<number> {
  const sessionId = await (await project.runner()).fork(forkedFrom, { at, sessionId: session });
  const { status, paradigm } = await project.session(sessionId);
  if (json) terminal.json({ sessionId, forkedFrom, status });
  else terminal.print(sessionId);

  if (status === "paused") terminal.command(project.commandLine("resume", sessionId), "go on from there");
  if (paradigm !== "workflow")
    terminal.command(project.commandLine("chat", undefined, [`--session=${sessionId}`]), "say something else");
  return EXIT.completed;
}
