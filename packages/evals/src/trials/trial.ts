import { NonokaError, textOf } from "@nonoka/core";
import { emptyUsage } from "@nonoka/core/internal";
import type { SessionView } from "@nonoka/runtime";
import type { EvalCase } from "../cases/case.js";
import { digestOf } from "../digest.js";
import type { TrialInfo } from "../options.js";
import { shareable, type TrialReport, totalUsage } from "../report/report.js";
import { exactAnswer } from "../scorers/answer.js";
import { grade, type StoredScores } from "../scorers/grade.js";
import type { ScoreReport, ScorerContext } from "../scorers/scorer.js";
import { Conversation, viewOf } from "../sessions/conversation.js";
import type { EvalRun } from "./eval-run.js";
import { askOnce } from "./eval-runner.js";
import { isOutage, isUsersTurn, lastWordsOf, play } from "./play.js";
import { UserFailure, userSessionOf } from "./simulated-user.js";

export interface Trial {
  case: EvalCase;
  info: TrialInfo;
}

/** Stored once a trial has been played to its end. */
interface Ending {
  state?: unknown;
  scores: StoredScores;
}

type Verdict = Pick<TrialReport, "status" | "reason" | "scores" | "output">;

/** Each case's first trial comes before any second, so that an eval which is stopped early has seen them all. */
export function trialsOf({ id: runId, options: { cases, trials = 1 } }: EvalRun): Trial[] {
  // A trial is kept when only the way to score it has changed.
  const digests = cases.map(({ scorers: _, expected: __, ...played }) => digestOf(JSON.parse(JSON.stringify(played))));
  return Array.from({ length: trials }, (_, index) => index + 1).flatMap((trial) =>
    cases.map((each, at) => ({
      case: each,
      info: { caseId: each.id, trial, sessionId: `eval-${runId}-${digests[at]}-${trial}` },
    })),
  );
}

/** Plays what is left of a trial, and scores it. Without `hasEnded`, it is worth another try. */
export async function runTrial(run: EvalRun, trial: Trial): Promise<{ report: TrialReport; hasEnded: boolean }> {
  const { runner, notes, options } = run;
  const { sessionId } = trial.info;
  const stored = await notes.read<Ending>(noteOf(trial));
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
      : await score(run, trial, { session, conversation, ending, helpers });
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
  return { report, hasEnded: typeof ending !== "string" };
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
  await run.notes.write(noteOf(trial), ending);
  return ending;
}

interface Played {
  session: SessionView;
  conversation: Conversation;
  ending: Ending;
  /** The sessions of the simulated user and the judges. */
  helpers: Set<string>;
}

async function score(run: EvalRun, trial: Trial, { session, conversation, ending, helpers }: Played): Promise<Verdict> {
  if (!isUsersTurn(session)) return { status: "failed", reason: explainStop(session), scores: [] };
  const { runner, options, signal } = run;
  const { expected, scorers: own = [] } = trial.case;
  const listed = [...(options.scorers ?? []), ...own];
  const output = await outputOf(run, session);
  const args = {
    input: textOf({ content: conversation.userMessages[0] ?? "" }),
    output,
    expected,
    calls: conversation.calls.map(viewOf),
    transcript: conversation.transcript(),
    usage: session.usage,
    state: ending.state,
  };
  const context: ScorerContext = {
    model: options.agent.models[0] ?? "",
    ask(agent, prompt) {
      const { name, models, systemPrompt, output } = agent;
      const sessionId = `${session.id}-${digestOf([name, models, String(systemPrompt), output?.jsonSchema ?? null, prompt])}`;
      helpers.add(sessionId);
      return askOnce(runner, agent, prompt, { sessionId, requestId: "ask", suspend: signal });
    },
  };
  const stored = options.rescore ? {} : { ...ending.scores };
  const scores = await grade(listed.length > 0 ? listed : [exactAnswer()], args, context, stored);
  if (!options.rescore && Object.keys(stored).length > Object.keys(ending.scores).length)
    await run.notes.write(noteOf(trial), { ...ending, scores: stored });
  return { ...verdictOf(scores), scores, output };
}

/** A scorer's error leaves the outcome open, unless another has already failed the trial. */
function verdictOf(scores: readonly ScoreReport[]): Pick<Verdict, "status" | "reason"> {
  const has = (wanted: ScoreReport["status"]): boolean => scores.some(({ status }) => status === wanted);
  if (has("failed")) return { status: "failed" };
  if (has("error")) return { status: "error" };
  return has("passed")
    ? { status: "passed" }
    : { status: "error", reason: "Every scorer gave null, so nothing checked it." };
}

async function outputOf({ runner, options: { agent } }: EvalRun, session: SessionView): Promise<unknown> {
  if (!agent.output || session.status !== "completed") return lastWordsOf(session);
  // For a run that has completed, this only parses its answer.
  const result = await runner.resume(agent, session.id);
  if (result.status !== "completed")
    throw new NonokaError("session_busy", `Trial "${session.id}" is running elsewhere.`);
  return result.data;
}

function explainStop({ termination, pending, events }: SessionView): string {
  if (termination) return `The run ended with ${termination.reason}. ${termination.message}`;
  const doubts = pending.filter(({ kind }) => kind === "in_doubt").map(({ tool }) => tool);
  if (doubts.length > 0)
    return `The run waits for a person, because ${doubts.join(", ")} is in doubt. A recover would settle that.`;
  return `The run still waits for ${events.length > 0 ? `the event ${events.join(", ")}` : "a timer"}.`;
}

function noteOf({ info }: Trial): string {
  return `${info.sessionId}-end`;
}
