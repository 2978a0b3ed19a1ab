import { emptyUsage } from "@nonoka/core/internal";
import type { EvalCase } from "../cases/case.js";
import type { TrialInfo } from "../options.js";
import { shareable, type TrialReport, totalUsage } from "../report/report.js";
import type { StoredScores } from "../scorers/grade.js";
import { Conversation } from "../sessions/conversation.js";
import { digestOfCase, type EvalRun } from "./eval-run.js";
import { play } from "./play.js";
import { scoreTrial, type Verdict } from "./score-trial.js";
import { UserFailure, userSessionOf } from "./simulated-user.js";
import { isOutage } from "./standing.js";

export interface Trial {
  case: EvalCase;
  info: TrialInfo;
  /** Where its `Ending` is stored. */
  noteId: string;
}

/** Stored once a trial has been played to its end. */
export interface Ending {
  state?: unknown;
  scores: StoredScores;
}

/** Each case's first trial comes before any second, so that an eval which is stopped early has seen them all. */
export function trialsOf({ id: runId, options: { cases, trials = 1 } }: EvalRun): Trial[] {
  const digests = cases.map(digestOfCase);
  return Array.from({ length: trials }, (_, index) => index + 1).flatMap((trial) =>
    cases.map((each, at) => {
      const sessionId = `eval-${runId}-${digests[at]}-${trial}`;
      return { case: each, info: { caseId: each.id, trial, sessionId }, noteId: `${sessionId}-end` };
    }),
  );
}

/** Plays what is left of a trial, and scores it. Without `hasEnded`, it is worth another try. */
export async function runTrial(run: EvalRun, trial: Trial): Promise<{ report: TrialReport; hasEnded: boolean }> {
  const { runner, notes, options } = run;
  const { sessionId } = trial.info;
  const stored = await notes.read<Ending>(trial.noteId);
  const ending =
    stored ??
    (options.rescore
      ? "It has not been run to its end, or its case has changed. Run the eval."
      : await finish(run, trial));
  const session = await runner.getSession(sessionId, { messages: false });
  const conversation = session ? await new Conversation().catchUp(runner, sessionId) : new Conversation();
  const helpers = new Set(trial.case.user ? [userSessionOf(trial)] : []);
  const verdict: Verdict =
    typeof ending === "string" || !session
      ? { status: "error", reason: typeof ending === "string" ? ending : "Its session has been deleted.", scores: [] }
      : await scoreTrial(run, trial, { session, conversation, ending, helpers });
  const helperSessions = await Promise.all([...helpers].map((id) => runner.describeSession(id)));
  const report: TrialReport = {
    trial: trial.info.trial,
    sessionId,
    ...shareable({ ...verdict, transcript: conversation.transcript() }),
    usage: session?.usage ?? emptyUsage(),
    overhead: totalUsage(helperSessions.flatMap((each) => each?.usage ?? [])),
    crashes: conversation.takeovers,
    wasStored: stored !== undefined,
  };
  // A request that the server refuses would be refused again, and must not keep the run open for ever.
  const isAgentOver =
    typeof ending !== "string" || (isOutage(session?.termination) && conversation.modelError === "invalid_request");
  return { report, hasEnded: isAgentOver && !helperSessions.some(isOutage) };
}

/** Gives the reason, if the trial could not be played to its end. */
async function finish(run: EvalRun, trial: Trial): Promise<Ending | string> {
  const { deps: shared, depsFor, stateOf } = run.options;
  const deps = depsFor ? await depsFor(trial.info) : shared;
  try {
    await play(run, trial, deps);
  } catch (error) {
    if (error instanceof UserFailure) return error.message;
    throw error;
  }
  const { termination } = (await run.runner.getSession(trial.info.sessionId, { messages: false })) ?? {};
  if (isOutage(termination)) return `The agent's model failed. ${termination?.message}`;
  const ending: Ending = JSON.parse(JSON.stringify({ state: await stateOf?.(deps, trial.info), scores: {} }));
  await run.notes.write(trial.noteId, ending);
  return ending;
}
