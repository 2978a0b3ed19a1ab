import type { RecordedDecision, Run } from "@nonoka/core/internal";
import { answerData } from "../../extensions/answer.js";
import type { AgentScope } from "../../extensions/scope.js";
import { steer } from "../../extensions/steer.js";
import { MAX_EMPTY_REPLIES } from "../../models/gateway.js";
import { assertCanGoOn } from "../../observe/scope.js";

const OUTPUT = "nonoka:output";
const EMPTY = "nonoka:empty";

/** Accepts a reply with no calls as the final answer, sends it back, or fails the run. */
export async function reviewAnswer(scope: AgentScope): Promise<void> {
  // An answer that is cut off or malformed is not worth an evaluator's time.
  const objection = await checkForm(scope);
  if (!objection) return steer(scope, "beforeFinalAnswer");
  scope.journal.stage({ type: "loop_steered", path: scope.path, point: "beforeFinalAnswer", decisions: [objection] });
  await scope.journal.commit();
  assertCanGoOn(scope);
}

async function checkForm(scope: AgentScope): Promise<RecordedDecision | undefined> {
  const { reply, extensionState } = scope.thread.run;
  if (reply?.finish === "length") {
    return {
      extension: OUTPUT,
      failure: { reason: "output_truncated", message: "The answer was cut off at the output limit (maxTokens)." },
    };
  }
  if (reply?.finish === "refusal") {
    return {
      extension: OUTPUT,
      failure: { reason: "refused", message: reply.refusal || "The model refused to answer." },
    };
  }
  if (!reply?.text.trim()) return objectToSilence(scope.thread.run);
  const parsed = await answerData(scope);
  if ("value" in parsed) return undefined;
  const repairs = Number(extensionState[OUTPUT] ?? 0);
  const message = `The answer does not fit the output schema: ${parsed.fault}.`;
  if (repairs >= scope.agent.maxOutputRepairs)
    return { extension: OUTPUT, failure: { reason: "invalid_output", message } };
  return { extension: OUTPUT, state: repairs + 1, feedback: `${message} Answer again, with the JSON alone.` };
}

/** In words, since a model that thinks it has nothing to add would give the same request the same reply. */
function objectToSilence({ turns, extensionState }: Run): RecordedDecision {
  const last = extensionState[EMPTY] as { turn: number; inARow: number } | null | undefined;
  const inARow = last?.turn === turns - 1 ? last.inARow + 1 : 1;
  if (inARow > MAX_EMPTY_REPLIES) {
    const message = `The model gave ${inARow} empty replies in a row.`;
    return { extension: EMPTY, state: null, failure: { reason: "invalid_output", message } };
  }
  const feedback = "Your reply was empty. Go on with the task, or give your answer.";
  return { extension: EMPTY, state: { turn: turns, inARow }, feedback };
}
