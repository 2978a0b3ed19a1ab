import type { CallResult, LoopDecision, LoopExtension, SteeringPoint, Termination } from "@nonoka/core";
import { callOf, own, type RecordedDecision } from "@nonoka/core/internal";
import { finishedCall } from "../journal/evidence.js";
import { answerData } from "../loop/review-answer.js";
import { assertCanGoOn, type Scope } from "../run/scope.js";
import { Stop } from "../run/stop.js";
import { answerReviewers } from "./answer-reviewers.js";
import { toRecord } from "./decision.js";
import { detectLoop } from "./loop-detection.js";
import { withSteeringContext } from "./steering-context.js";
import { settleStrays } from "./strays.js";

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
    const recorded = toRecord(extension.name, decision);
    // Only an answer can be replaced, and a failed run has none.
    if (termination || (point !== "beforeFinalAnswer" && point !== "afterRun")) delete recorded.replacementContent;
    decisions.push(recorded);
    answer = recorded.replacementContent ?? answer;
  }
  const { helpers, reply } = scope.thread.run;
  settleStrays(scope, helpers[point]?.calls);
  if (reply && answer !== reply.text) await assertFitsOutput(scope, answer);

  journal.stage({ type: "loop_steered", path, point, decisions, termination });
  // Loop detection's count alone can wait for the next commit: after a crash it is simply worked out again.
  if (extensions.length > 0 || decisions[0]?.feedback) await journal.commit();
  if (point !== "afterRun") assertCanGoOn(scope);
}

async function assertFitsOutput(scope: Scope, replacement: string): Promise<void> {
  const parsed = await answerData(scope, replacement);
  if ("fault" in parsed)
    throw Stop.fail("invalid_output", `An extension's replacement does not fit the output schema: ${parsed.fault}.`);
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
