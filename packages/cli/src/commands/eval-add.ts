import { dirname, join, relative } from "node:path";
import { addCase } from "@nonoka/config/evals";
import { caseFromSession } from "@nonoka/evals";
import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";

export async function add(
  { terminal, project, json }: Invocation,
  { id }: { id?: string },
  [sessionId = "", given]: readonly string[],
): Promise<number> {
  await project.session(sessionId);
  const made = await caseFromSession(await project.runner(), sessionId);
  const folder = join(dirname((await project.config()).path), "evals");
  const file = given ?? relative(".", join(folder, `${made.agent.replace(/[^\p{L}\p{N}_-]/gu, "_")}.eval.yaml`));
  await addCase(file, { ...made, case: { ...made.case, id: id ?? sessionId } });
  if (json) terminal.json({ file, id: id ?? sessionId });
  else {
    terminal.print(`Added the case "${id ?? sessionId}" to ${file}.`);
    terminal.note("It holds what the user said and what the tools gave. Read it before you commit it.");
    terminal.command(project.commandLine("eval", file));
  }
  return EXIT.completed;
}
