import type { Agent } from "@nonoka/core";
import type { RecordedDecision, Validation } from "@nonoka/core/internal";
import { validate } from "../dispatch/validation.js";
import { assertCanGoOn, type Scope } from "../run/scope.js";
import { steer } from "../steering/steer.js";

const OUTPUT = "nonoka:output";

/** Accepts a reply with no calls as the final answer, sends it back, or fails the run. */
export async function reviewAnswer(scope: Scope): Promise<void> {
  // An answer that is cut off or malformed is not worth an evaluator's time.
  const objection = await checkForm(scope);
  if (!objection) return steer(scope, "beforeFinalAnswer");
  scope.journal.stage({ type: "loop_steered", path: scope.path, point: "beforeFinalAnswer", decisions: [objection] });
  await scope.journal.commit();
  assertCanGoOn(scope);
}

/** The run's answer as `result.data`. */
export async function answerData(scope: Scope, text = scope.thread.run.reply?.text ?? ""): Promise<Validation> {
  if (scope.parsed?.text === text) return { value: scope.parsed.data };
  const parsed = await scope.control.until(parseAnswer(scope.agent, text), scope.env.graceMs);
  if ("value" in parsed) scope.parsed = { text, data: parsed.value };
  return parsed;
}

/** Always from the raw text, so that a schema's transforms never run on their own output. */
export async function parseAnswer({ output }: Agent<never>, text: string): Promise<Validation> {
  if (!output) return { value: text };
  const json = /^```(?:json)?\s*\n([\s\S]*)```$/i.exec(text.trim())?.[1] ?? text;
  return validate(json, output.jsonSchema, output.schema);
}

async function checkForm(scope: Scope): Promise<RecordedDecision | undefined> {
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
  const parsed = await answerData(scope);
  if ("value" in parsed) return undefined;
  const repairs = Number(extensionState[OUTPUT] ?? 0);
  const message = `The answer does not fit the output schema: ${parsed.fault}.`;
  if (repairs >= scope.agent.maxOutputRepairs)
    return { extension: OUTPUT, failure: { reason: "invalid_output", message } };
  return { extension: OUTPUT, state: repairs + 1, feedback: `${message} Answer again, with the JSON alone.` };
}
