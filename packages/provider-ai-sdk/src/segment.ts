import type { LanguageModelV2CallWarning, LanguageModelV3Content, SharedV3Warning } from "@ai-sdk/provider";
import { ModelError, type ModelRequest } from "@nonoka/core";
import { isObject } from "@nonoka/core/internal";
import type { ModelAttempt } from "@nonoka/core/provider";
import { Assembler } from "./assembler.js";
import type { Call } from "./call.js";
import { streamError } from "./failure.js";
import { doubtfulIntegers } from "./rounding.js";
import { type Ending, finishLabel, type SupportedModel } from "./specification.js";
import { sum, usageOf } from "./usage.js";

/** The answer to one request. A reply has several only when the server pauses it. */
export interface Segment {
  pieces: LanguageModelV3Content[];
  ending: Ending;
  /** The server's own word for why it stopped. */
  stopReason: string | undefined;
  /** Whether the stream ended within a call. */
  hasUnfinishedCall: boolean;
  /** Long integers that the package has parsed, and so may have rounded. */
  doubtful: string[];
  warnings: readonly (SharedV3Warning | LanguageModelV2CallWarning)[];
}

type OnDelta = ModelRequest["onDelta"];

export async function generateSegment(model: SupportedModel, call: Call, onDelta: OnDelta): Promise<Segment> {
  const result = await model.doGenerate(call);
  const { content: pieces, warnings, response } = result;
  for (const piece of pieces) {
    if ((piece.type === "text" || piece.type === "reasoning") && piece.text)
      onDelta?.({ type: piece.type, text: piece.text });
  }
  const stopReason = result.finishReason.raw ?? claudeStopReason(response?.body);
  return {
    pieces,
    ending: result,
    stopReason,
    hasUnfinishedCall: false,
    doubtful: doubtfulIntegers(response?.body),
    warnings,
  };
}

/** Undefined if the server has answered with plain JSON, which the AI SDK's packages read as an empty stream. */
export async function streamSegment(
  model: SupportedModel,
  call: Call,
  attempt: ModelAttempt,
  onDelta: OnDelta,
): Promise<Segment | undefined> {
  // Raw chunks let pings count as signs of life, and have what the packages drop.
  const { stream, response } = await model.doStream({ ...call, includeRawChunks: true });
  const assembler = new Assembler(onDelta);
  const doubtful: string[] = [];
  let warnings: Segment["warnings"] = [];
  let ending: Ending | undefined;
  let stopReason: string | undefined;
  let latest: unknown;
  for await (const part of stream) {
    attempt.alive();
    if (part.type === "error") throw streamError(part.error, latest);
    if (part.type === "finish") {
      ending = part;
      stopReason ??= part.finishReason.raw;
      break;
    }
    if (part.type === "stream-start") warnings = part.warnings;
    else if (part.type !== "raw") assembler.add(part);
    else {
      latest = part.rawValue;
      doubtful.push(...doubtfulIntegers(latest));
      stopReason ??= isObject(latest) ? claudeStopReason(latest.delta) : undefined;
    }
  }
  const { pieces, hasUnfinishedCall } = assembler;
  const isEmpty = latest === undefined && pieces.length === 0 && (!ending || finishLabel(ending) === "unknown");
  if (isEmpty && response?.headers?.["content-type"]?.startsWith("application/json")) return undefined;
  // Some packages report a finish, with the usage so far, for a stream that has broken off.
  if (!ending || (finishLabel(ending) === "unknown" && !stopReason)) {
    const usage = ending && sum(attempt.usage, usageOf(ending));
    throw new ModelError("network", "The stream ended before the reply was finished.", { usage });
  }
  return { pieces, ending, stopReason, hasUnfinishedCall, doubtful, warnings };
}

/** Specification v2 does not pass on the server's word. */
function claudeStopReason(body: unknown): string | undefined {
  return isObject(body) && typeof body.stop_reason === "string" ? body.stop_reason : undefined;
}
