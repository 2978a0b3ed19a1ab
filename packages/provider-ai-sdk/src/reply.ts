import type { LanguageModelV3Content } from "@ai-sdk/provider";
import { type Json, ModelError, type ModelReply, type ReplyPart } from "@nonoka/core";
import { citationsOf } from "./citations.js";
import type { Segment } from "./segment.js";
import { finishLabel } from "./specification.js";
import { storedVendorPart } from "./vendor-parts.js";

export function replyOf(pieces: readonly LanguageModelV3Content[], last: Segment): ModelReply {
  const label = finishLabel(last.ending);
  if (last.stopReason === "model_context_window_exceeded") {
    throw new ModelError("context_overflow", "The model's context window filled up before the reply was finished.");
  }
  if (/^(schema_enforcement_failed|MALFORMED_FUNCTION_CALL)$/.test(last.stopReason ?? "")) {
    throw new ModelError("bad_reply", `The server could not use what the model wrote (${last.stopReason}).`);
  }
  if (label === "interrupted") throw new ModelError("network", "The reply was interrupted before it was finished.");
  if (label === "error") throw new ModelError("server", "The server broke off the reply.");
  const content = partsOf(pieces);
  const reply = { content, ...(pieces.some(isClaudeThinking) && { boundToPrefix: true }) };
  if (label === "content-filter") return { ...reply, finish: "refusal" };
  if (label === "length" || last.hasUnfinishedCall) return { ...reply, finish: "length" };
  return { ...reply, finish: content.some((part) => part.type === "tool_call") ? "tool_calls" : "stop" };
}

export function partsOf(pieces: readonly LanguageModelV3Content[]): ReplyPart[] {
  const citations = citationsOf(pieces);
  const lastText = pieces.findLastIndex((piece) => piece.type === "text" && piece.text);
  const lastUse = pieces.findLastIndex(
    (piece, at) => at < lastText && piece.type === "tool-call" && piece.providerExecuted,
  );
  return pieces.flatMap((piece, at): ReplyPart | [] => {
    const part = partOf(piece);
    if (part?.type !== "text") return part ?? [];
    const phase = Object.values(piece.providerMetadata ?? {}).find((data) => data.phase)?.phase;
    // As with our own tools, what the model says before it uses one is not its answer.
    const isCommentary = phase ? phase === "commentary" : at < lastUse;
    return {
      ...part,
      ...(isCommentary && { commentary: true }),
      ...(citations.has(piece) && { citations: citations.get(piece) }),
    };
  });
}

function partOf(piece: LanguageModelV3Content): ReplyPart | undefined {
  const opaque = piece.providerMetadata as Json | undefined;
  switch (piece.type) {
    case "text":
      return piece.text ? { type: "text", text: piece.text, ...(opaque && { opaque }) } : undefined;
    case "reasoning":
      // Even empty opaque data marks the reasoning as this model's own, which some servers want back.
      return { type: "reasoning", text: piece.text, opaque: opaque ?? {} };
    case "tool-call": {
      if (piece.providerExecuted) return storedVendorPart(piece);
      const kept = { ...(piece.toolCallId && { wireId: piece.toolCallId }), ...(opaque && { opaque }) };
      return { type: "tool_call", name: piece.toolName, arguments: piece.input.trim() ? piece.input : "{}", ...kept };
    }
    case "tool-result":
      return storedVendorPart(piece);
    default:
      return undefined;
  }
}

function isClaudeThinking({ type, providerMetadata = {} }: LanguageModelV3Content): boolean {
  return type === "reasoning" && Object.keys(providerMetadata).some((vendor) => /anthropic|bedrock/i.test(vendor));
}
