import { dirname, join, relative } from "node:path";
import { addCase } from "@nonoka/config/evals";
import { caseFromSession } from "@nonoka/evals";
import { isEvalFile } from "../evals/files.js";
import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";

export async function add(
  { terminal, project, json }: Invocation,
  { id, judge = false }: { id?: string; judge?: boolean },
  [sessionId = "", given]: readonly string[],
): Promise<number> {
  await project.session(sessionId);
  const made = await caseFromSession(await project.runner(), sessionId);
  const folder = join(dirname((await project.config()).path), "evals");
  const file = given ?? relative(".", join(folder, `${made.agent.replace(/[^\p{L}\p{N}_-]/gu, "_")}.eval.yaml`));
  await addCase(file, { ...made, case: { ...made.case, id: id ?? sessionId } }, { judge });
  if (json) terminal.json({ file, id: id ?? sessionId, unchecked: made.unchecked });
  else {
    terminal.print(`Added the case "${id ?? sessionId}" to ${file}.`);
    if (made.checks.calls.length === 0 && !judge)
      terminal.warn("The session called no tool, so the case passes with any answer. Add a scorer, such as a judge.");
    else if (!judge) terminal.note("It checks the calls, and not the answer.");
    if (made.unchecked.length > 0) terminal.note(`It does not compare these arguments: ${made.unchecked.join(", ")}.`);
    if (!isEvalFile(file))
      terminal.note(`A bare "nonoka eval" finds only evals/*.eval.*, and the files that those list.`);
    terminal.note("It holds what the user said and what the tools gave. Read it before you commit it.");
    terminal.command(project.commandLine("eval", file));
  }
  return EXIT.completed;
}
