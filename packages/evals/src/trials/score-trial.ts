import { NonokaError, textOf } from "@nonoka/core";
import type { SessionView } from "@nonoka/runtime";
import { digestOf } from "../digest.js";
import type { TrialReport } from "../report/report.js";
import { exactAnswer } from "../scorers/answer.js";
import { grade } from "../scorers/grade.js";
import type { ScoreReport, ScorerContext } from "../scorers/scorer.js";
import { type Conversation, viewOf } from "../sessions/conversation.js";
import type { EvalRun } from "./eval-run.js";
import { askOnce } from "./eval-runner.js";
import { isUsersTurn, lastWordsOf } from "./standing.js";
import type { Ending, Trial } from "./trial.js";

export type Verdict = Pick<TrialReport, "status" | "reason" | "scores" | "output">;

interface Played {
  session: SessionView;
  conversation: Conversation;
  ending: Ending;
  /** The sessions of the simulated user and the judges. */
  helpers: Set<string>;
}

export async function scoreTrial(
  run: EvalRun,
  trial: Trial,
  { session, conversation, ending, helpers }: Played,
): Promise<Verdict> {
  if (!isUsersTurn(session)) return { status: "failed", reason: explainStop(session), scores: [] };
  const { runner, options, signal } = run;
  if (options.agent.output && session.status !== "completed")
    return { status: "failed", reason: `It gave no structured answer, and asked: ${lastWordsOf(session)}`, scores: [] };
  const { expected, scorers: own = [] } = trial.case;
  const listed = [...(options.scorers ?? []), ...own];
  const output = await outputOf(run, session);
  const args = {
    input: textOf({ content: conversation.turns[0]?.[0] ?? "" }),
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
  const hasNew = !options.rescore && Object.keys(stored).length > Object.keys(ending.scores).length;
  if (hasNew) await run.notes.write(trial.noteId, { ...ending, scores: stored });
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
  if (!agent.output) return lastWordsOf(session);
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
