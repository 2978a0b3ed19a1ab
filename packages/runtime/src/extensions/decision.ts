import { type Json, type LoopDecision, NonokaError } from "@nonoka/core";
import { findLoopDecisionFault, type RecordedDecision } from "@nonoka/core/internal";
/** Checks a decision, and passes it through JSON, so that the live run goes on from what a resumed one would read. */
export function toRecord(extension: string, decision: LoopDecision): RecordedDecision {
  const fault = findLoopDecisionFault(decision);
  if (fault) throw new NonokaError("invalid_argument", `The decision of extension "${extension}" ${fault}.`);
  const { feedback, continueLoop, replacementContent, failure, disableTools, details, state } = decision;
  const recorded: RecordedDecision = {
    extension,
    feedback: ifType("string", feedback),
    continueLoop: ifType("boolean", continueLoop),
    replacementContent: ifType("string", replacementContent),
    failure: typeof failure === "string" ? { reason: "extension_rejected", message: failure } : failure || undefined,
    disableTools: ifType("boolean", disableTools),
    details,
    state: state as Json,
  };
  return JSON.parse(JSON.stringify(recorded));
}

/** A field such as `feedback: isShort && "More."` may hold a `false` that means nothing. */
function ifType<Value>(type: "string" | "boolean", value: Value): Value | undefined {
  return typeof value === type ? value : undefined;
}
