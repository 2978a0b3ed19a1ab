import {
  type CallResult,
  callOf,
  type LoopDecision,
  type LoopExtension,
  own,
  type RecordedDecision,
  type SteeringPoint,
  type Termination,
} from "@nonoka/core";
import { finishedCall } from "../journal/evidence.js";
import { assertCanGoOn, type Scope } from "../run/scope.js";
import { answerReviewers } from "./answer-reviewers.js";
import { detectLoop } from "./loop-detection.js";
import { withSteeringContext } from "./steering-context.js";

/** Asks the extensions, in order, and records what they decided as one record. Throws if that fails the run. */
export async function steer(scope: Scope, point: SteeringPoint, termination?: Termination): Promise<void> {
  const { agent, journal, path } = scope;
  if (!termination) assertCanGoOn(scope);
  const all = point === "beforeFinalAnswer" ? [...agent.extensions, ...answerReviewers(scope)] : agent.extensions;
  const extensions = all.filter((extension) => extension[point]);
  // These two points move the run to no new phase, so with nobody to ask there is nothing to record.
  if (extensions.length === 0 && (point === "beforeTurn" || point === "afterRun")) return;

  const decisions = point === "afterToolBatch" ? detectLoop(scope) : [];
  // Extensions may take long or crash, and the reply that they look at has been paid for.
  if (extensions.length > 0) await journal.commit();
  let answer = scope.thread.run.reply?.text ?? "";
  for (const extension of extensions) {
    if (decisions.at(-1)?.failure) break;
    const decision = await consult(scope, extension, point, answer, termination);
    if (!decision) continue;
    decisions.push(toRecord(extension.name, decision));
    answer = decision.replacementContent ?? answer;
  }

  journal.stage({ type: "loop_steered", path, point, decisions });
  // Loop detection's count alone can wait for the next commit: after a crash it is simply worked out again.
  if (extensions.length > 0 || decisions[0]?.feedback) await journal.commit();
  assertCanGoOn(scope);
}

async function consult(
  scope: Scope,
  extension: LoopExtension,
  point: SteeringPoint,
  answer: string,
  termination: Termination | undefined,
): Promise<LoopDecision | undefined> {
  const { run } = scope.thread;
  const state = structuredClone(own(run.extensionState, extension.name));
  const batch = point === "afterToolBatch" ? run.batch.map((id) => callOf(scope.journal.session, id)) : [];
  const calls = batch.map((call) => finishedCall(call, call.result as CallResult));
  const decision = await withSteeringContext(scope, `${point} ${extension.name}`, (ctx) =>
    extension[point]?.({ ...ctx, state, calls, answer, termination }),
  );
  return decision || undefined;
}

/** Through JSON, so that the live run goes on from exactly what a resumed one would read. */
function toRecord(extension: string, decision: LoopDecision): RecordedDecision {
  const { feedback, continueLoop, replacementContent, disableTools, details, state } = decision;
  const failure =
    typeof decision.failure === "string"
      ? { reason: "extension_rejected", message: decision.failure }
      : decision.failure;
  return JSON.parse(
    JSON.stringify({ extension, feedback, continueLoop, replacementContent, failure, disableTools, details, state }),
  );
}
