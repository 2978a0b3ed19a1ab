import type { FinishedCall, LoopExtension, Message, SteeringPoint, Termination, UserMessage } from "@nonoka/core";
import { batchOf, isFromPerson, own, type RecordedDecision, sinceLastReply } from "@nonoka/core/internal";
import { finishedCalls } from "../calls/evidence.js";
import { Stop } from "../control/stop.js";
import { assertCanGoOn } from "../observe/scope.js";
import { answerData } from "./answer.js";
import { answerReviewers } from "./answer-reviewers.js";
import { Callbacks } from "./callbacks.js";
import { toRecord } from "./decision.js";
import { detectLoop } from "./loop-detection.js";
import type { AgentScope } from "./scope.js";

/** Asks the extensions and records what they decided. Throws if that fails the run. With nobody to ask, it does nothing. */
export function steer(scope: AgentScope, point: SteeringPoint, termination?: Termination): Promise<void> | undefined {
  const { agent } = scope;
  if (!termination) assertCanGoOn(scope);
  const isFinal = point === "beforeFinalAnswer";
  const all = isFinal ? [...agent.extensions, ...answerReviewers(scope)] : agent.extensions;
  const extensions = all.length > 0 ? withCallback(all, point) : all;
  const loop = point === "afterToolBatch" ? detectLoop(scope) : undefined;
  // An answer is accepted by a record, even an empty one.
  if (extensions.length === 0 && !loop && !isFinal && !scope.thread.run.frames[point]) return undefined;
  return consultAll(scope, extensions, point, loop ? [loop] : [], termination);
}

function withCallback(extensions: readonly LoopExtension[], point: SteeringPoint): LoopExtension[] {
  return extensions.filter((each) => each[point]);
}

/** In order, and into one record, so that a crash keeps all of their decisions and states or none. */
async function consultAll(
  scope: AgentScope,
  extensions: readonly LoopExtension[],
  point: SteeringPoint,
  decisions: RecordedDecision[],
  termination: Termination | undefined,
): Promise<void> {
  const { journal, path } = scope;
  // Extensions may take long or crash, and the reply that they look at has been paid for.
  if (extensions.length > 0) await journal.commit();
  const callbacks = new Callbacks(scope, point);
  let answer = scope.thread.run.reply?.text ?? "";
  for (const extension of extensions) {
    if (decisions.at(-1)?.failure) break;
    const extra = await contextFor(scope, extension, point);
    const decision = await callbacks.run(extension.name, (ctx) =>
      extension[point]?.({ ...ctx, ...extra, answer, termination }),
    );
    if (!decision) continue;
    const recorded = toRecord(extension.name, decision);
    // Only an answer can be replaced, and a failed run has none.
    if (termination || (point !== "beforeFinalAnswer" && point !== "afterRun")) delete recorded.replacementContent;
    decisions.push(recorded);
    answer = recorded.replacementContent ?? answer;
  }
  callbacks.settle();
  const { reply } = scope.thread.run;
  if (reply && answer !== reply.text) await assertFitsOutput(scope, answer);

  journal.stage({ type: "loop_steered", path, point, decisions, termination });
  // Loop detection's count alone can wait for the next commit: after a crash it is simply worked out again.
  if (extensions.length > 0 || decisions[0]?.feedback) await journal.commit();
  if (point !== "afterRun") assertCanGoOn(scope);
}

async function assertFitsOutput(scope: AgentScope, replacement: string): Promise<void> {
  const parsed = await answerData(scope, replacement);
  if ("fault" in parsed)
    throw Stop.fail("invalid_output", `An extension's replacement does not fit the output schema: ${parsed.fault}.`);
}

async function contextFor(
  scope: AgentScope,
  { name }: LoopExtension,
  point: SteeringPoint,
): Promise<{ state: unknown; calls: FinishedCall[]; newMessages: UserMessage[] }> {
  const { run } = scope.thread;
  const batch = point === "afterToolBatch" ? batchOf(scope.journal.session, run) : [];
  const state = structuredClone(own(run.extensionState, name));
  return { state, calls: await finishedCalls(scope, batch), newMessages: newMessagesIn(scope.thread.context) };
}

function newMessagesIn(context: readonly Message[]): UserMessage[] {
  return sinceLastReply(context).flatMap((message): UserMessage | [] => {
    if (message.role === "tool" && message.metadata?.isAnswer) return { role: "user", content: message.content };
    return isFromPerson(message) ? message : [];
  });
}
