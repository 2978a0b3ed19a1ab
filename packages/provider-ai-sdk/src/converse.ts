import type { LanguageModelV3Content } from "@ai-sdk/provider";
import { ModelError, type ModelReply } from "@nonoka/core";
import type { ModelAttempt } from "@nonoka/core/provider";
import type { Call, CallContext } from "./call.js";
import { assistantPart } from "./prompt.js";
import { partsOf, replyOf } from "./reply.js";
import { assertUnrounded } from "./rounding.js";
import type { Segment } from "./segment.js";
import { sum, usageOf, webSearchesOf } from "./usage.js";

const MAX_PAUSES = 8;

/** Makes a call, and again with the reply so far while Claude pauses it, which the AI SDK reports as a plain stop. */
export async function converse(
  first: Call,
  { model, warnings }: CallContext,
  attempt: ModelAttempt,
  send: (call: Call) => Promise<Segment>,
): Promise<ModelReply> {
  const pieces: LanguageModelV3Content[] = [];
  let call = first;
  for (let pauses = 0; pauses <= MAX_PAUSES; pauses++) {
    attempt.alive();
    const segment = await send(call);
    const usage = usageOf(segment.ending);
    const webSearches = webSearchesOf(segment.ending, segment.pieces, model.modelId);
    attempt.usage = sum(attempt.usage, usage && { ...usage, ...(webSearches > 0 && { webSearches }) });
    assertUnrounded(segment.pieces, segment.doubtful);
    pieces.push(...segment.pieces);
    warnings.push(...segment.warnings.map(textOfWarning));
    if (segment.stopReason !== "pause_turn") {
      const reply = { ...replyOf(pieces, segment), usage: attempt.usage };
      return warnings.length > 0 ? { ...reply, warnings: [...new Set(warnings)] } : reply;
    }
    const content = partsOf(pieces).flatMap((part) => (part.type === "tool_call" ? [] : assistantPart(part)));
    call = { ...first, prompt: [...first.prompt, { role: "assistant", content }] };
  }
  throw new ModelError("server", `The server paused the reply more than ${MAX_PAUSES} times.`);
}

function textOfWarning(warning: Segment["warnings"][number]): string {
  if ("message" in warning) return warning.message;
  const subject =
    "feature" in warning ? warning.feature : "tool" in warning ? `The tool "${warning.tool.name}"` : warning.setting;
  const verdict = warning.type === "compatibility" ? "is adapted" : "is not supported";
  return `${subject} ${verdict}${warning.details ? `: ${warning.details}` : "."}`;
}
