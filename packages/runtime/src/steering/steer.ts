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

/** Asks the extensions and records what they decided. Throws if that fails the run. With nobody to ask, it does nothing. */
export function steer(scope: Scope, point: SteeringPoint, termination?: Termination): Promise<void> | undefined {
  const { agent } = scope;
  if (!termination) assertCanGoOn(scope);
  const isFinal = point === "beforeFinalAnswer";
  const extensions = (isFinal ? [...agent.extensions, ...answerReviewers(scope)] : agent.extensions).filter(
    (each) => each[point],
  );
  const loop = point === "afterToolBatch" ? detectLoop(scope) : undefined;
  // An answer is accepted by a record, even an empty one.
  if (extensions.length === 0 && !loop && !isFinal) return undefined;
  return consultAll(scope, extensions, point, loop ? [loop] : [], termination);
}

/** In order, and into one record, so that a crash keeps all of their decisions and states or none. */
async function consultAll(
  scope: Scope,
  extensions: readonly LoopExtension[],
  point: SteeringPoint,
  decisions: RecordedDecision[],
  termination: Termination | undefined,
): Promise<void> {
  const { journal, path } = scope;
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
