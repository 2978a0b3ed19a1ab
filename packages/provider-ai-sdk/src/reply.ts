import type { LanguageModelV3Content, LanguageModelV3StreamPart, SharedV3ProviderMetadata } from "@ai-sdk/provider";
import { type Json, type ModelDelta, ModelError, type ModelReply, type ReplyPart } from "@nonoka/core";
import type { ModelAttempt } from "@nonoka/core/provider";
import { streamError } from "./failure.js";
import { type Ending, finishLabel, usageOf } from "./specification.js";

type Piece = Extract<LanguageModelV3Content, { type: "text" | "reasoning" | "tool-call" }>;

export async function readStream(
  stream: ReadableStream<LanguageModelV3StreamPart>,
  attempt: ModelAttempt,
  onDelta: (delta: ModelDelta) => void,
): Promise<ModelReply> {
  const pieces: Piece[] = [];
  /** What has begun and not ended, by kind and id. An id may be used again once its piece has ended. */
  const open = new Map<string, Piece>();
  const begin = (key: string, piece: Piece): Piece => {
    pieces.push(piece);
    open.set(key, piece);
    return piece;
  };

  for await (const part of stream) {
    attempt.alive();
    switch (part.type) {
      case "text-start":
      case "text-delta":
      case "text-end":
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end": {
        const type = part.type.startsWith("text") ? "text" : "reasoning";
        const key = `${type} ${part.id}`;
        const piece = open.get(key) ?? begin(key, { type, text: "" });
        piece.providerMetadata = merged(piece.providerMetadata, part.providerMetadata);
        if ("delta" in part && part.delta && piece.type === type) {
          piece.text += part.delta;
          onDelta({ type, text: part.delta });
        }
        if (part.type.endsWith("end")) open.delete(key);
        break;
      }
      case "tool-input-start":
        begin(`call ${part.id}`, { ...part, type: "tool-call", toolCallId: part.id, input: "" });
        break;
      case "tool-input-delta": {
        const piece = open.get(`call ${part.id}`);
        if (piece?.type === "tool-call") piece.input += part.delta;
        break;
      }
      case "tool-call": {
        const key = `call ${part.toolCallId}`;
        Object.assign(open.get(key) ?? begin(key, { ...part }), part);
        open.delete(key);
        break;
      }
      case "error":
        throw streamError(part.error);
      case "finish": {
        const reply = replyOf(pieces, part, attempt);
        if (finishLabel(part) === "unknown") break;
        const unfinishedCall = [...open.values()].some((piece) => piece.type === "tool-call");
        return unfinishedCall && reply.finish === "tool_calls" ? { ...reply, finish: "length" } : reply;
      }
    }
  }
  throw new ModelError("network", "The stream ended before the reply was finished.");
}

export function replyOf(pieces: readonly LanguageModelV3Content[], ending: Ending, attempt: ModelAttempt): ModelReply {
  attempt.usage = usageOf(ending);
  const content = pieces.flatMap((piece) => partOf(piece) ?? []);
  const reply = { content, usage: attempt.usage, ...(pieces.some(isClaudeThinking) && { boundToPrefix: true }) };
  const label = finishLabel(ending);
  if (label === "interrupted") throw new ModelError("network", "The reply was interrupted before it was finished.");
  if (label === "error") throw new ModelError("server", "The server broke off the reply.");
  if (label === "length") return { ...reply, finish: "length" };
  if (label === "content-filter") return { ...reply, finish: "refusal" };
  return { ...reply, finish: content.some((part) => part.type === "tool_call") ? "tool_calls" : "stop" };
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
      if (piece.providerExecuted) return undefined;
      const kept = { ...(piece.toolCallId && { wireId: piece.toolCallId }), ...(opaque && { opaque }) };
      return { type: "tool_call", name: piece.toolName, arguments: piece.input.trim() ? piece.input : "{}", ...kept };
    }
    default:
      return undefined;
  }
}

function isClaudeThinking({ type, providerMetadata = {} }: LanguageModelV3Content): boolean {
  return type === "reasoning" && Object.keys(providerMetadata).some((vendor) => /anthropic|bedrock/i.test(vendor));
}

function merged(
  earlier: SharedV3ProviderMetadata | undefined,
  later: SharedV3ProviderMetadata | undefined,
): SharedV3ProviderMetadata | undefined {
  if (!earlier || !later) return later ?? earlier;
  const updated = Object.entries(later).map(([vendor, data]) => [vendor, { ...earlier[vendor], ...data }]);
  return { ...earlier, ...Object.fromEntries(updated) };
}
