import { chatExamples } from "@nonoka/evals";
import { type ListOptions, ownershipOf } from "@nonoka/runtime";
import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";
import { allSessions } from "../sessions/pages.js";
import { count } from "../terminal/figures.js";

export async function exportSessions(
  { terminal, project }: Invocation,
  options: Pick<ListOptions, "agent" | "status" | "owner"> & { tenant?: string },
  ids: readonly string[],
): Promise<number> {
  const runner = await project.runner();
  const { agent, status = "completed" } = options;
  const named = await Promise.all(ids.map((id) => project.session(id, ownershipOf(options))));
  let [examples, sessions] = [0, 0];
  for await (const session of ids.length > 0
    ? named
    : allSessions(runner, { agent, status, ...ownershipOf(options) })) {
    // What an eval has left in the store is no real conversation, and a model must not be trained on its own test.
    if (ids.length === 0 && agent === undefined && session.agent.startsWith("eval:")) continue;
    const found = await chatExamples(runner, session.id);
    for (const example of found) await terminal.jsonInTurn(example);
    examples += found.length;
    sessions += Math.min(found.length, 1);
  }
  terminal.note(`Exported ${count(examples, "example")} from ${count(sessions, "session")}.`, "dim");
  return EXIT.completed;
}
