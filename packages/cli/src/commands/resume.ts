import type { Invocation } from "../invocation/execute.js";
import { type DecisionFlags, decider, decisionsFrom } from "../runs/decisions.js";
import { followRun, type StartRun } from "../runs/follow-run.js";
import { reportLastResult } from "../runs/report-result.js";
import { openStepsOf } from "../sessions/open-steps.js";

export async function resume(
  cli: Invocation,
  options: DecisionFlags & { by?: string },
  [id = ""]: readonly string[],
): Promise<number> {
  const session = await cli.project.session(id);
  const decided = { decisions: decisionsFrom(options, session.pending), decidedBy: decider(options.by) };
  const agent = await cli.project.runnableOf(session, { offline: session.paradigm === "plan" });
  const runner = await cli.project.runner();
  const start: StartRun = (run) => runner.resumeStream(agent, id, { ...run, ...decided });
  const openSteps = await openStepsOf(runner, session);
  return reportLastResult(cli, await followRun(cli, start, { pending: session.pending, openSteps }));
}
