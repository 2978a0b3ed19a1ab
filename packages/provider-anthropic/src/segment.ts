import type Anthropic from "@anthropic-ai/sdk";
import { ModelError, type ModelRequest, type TokenUsage } from "@nonoka/core";

/** A block, with its arguments as they were written if it is a streamed call. */
export type Block = Anthropic.ContentBlock & { written?: string };

/** The answer to one HTTP request. A reply has several only when the server pauses it. */
export interface Segment {
  blocks: Block[];
  stopReason: Anthropic.StopReason | null;
  explanation: string | null | undefined;
}

type ReportedUsage = Partial<Anthropic.MessageDeltaUsage>;
type OnUsage = (usage: TokenUsage) => void;

export function readMessage(message: Anthropic.Message | undefined, onUsage: OnUsage): Segment {
  if (!Array.isArray(message?.content)) throw new ModelError("server", "The reply is not a message. Check baseURL.");
  report(message.usage, onUsage);
  return { blocks: message.content, stopReason: message.stop_reason, explanation: message.stop_details?.explanation };
}

/** The SDK's own accumulator would turn arguments that were cut off into a plausible object. */
export async function readStream(
  events: AsyncIterable<Anthropic.RawMessageStreamEvent>,
  onUsage: OnUsage,
  onDelta: ModelRequest["onDelta"],
): Promise<Segment> {
  const blocks = new Map<number, Block>();
  const usage: ReportedUsage = {};
  let ending: Anthropic.RawMessageDeltaEvent["delta"] | undefined;
  const count = (latest: ReportedUsage | undefined): void => {
    // The figures are cumulative: each replaces the one before.
    Object.assign(usage, Object.fromEntries(Object.entries(latest ?? {}).filter(([, value]) => value !== null)));
    report(usage, onUsage);
  };

  for await (const event of events) {
    if (event.type === "message_start") count(event.message.usage);
    else if (event.type === "content_block_start") blocks.set(event.index, { ...event.content_block });
    else if (event.type === "content_block_delta") extend(blocks.get(event.index), event.delta, onDelta);
    else if (event.type === "message_delta") {
      count(event.usage);
      if (event.delta.stop_reason) ending = event.delta;
    }
  }
  if (!ending) throw new ModelError("network", "The stream ended before the reply was finished.");
  return {
    blocks: [...blocks.values()],
    stopReason: ending.stop_reason,
    explanation: ending.stop_details?.explanation,
  };
}

function extend(
  block: Block | undefined,
  delta: Anthropic.RawContentBlockDelta,
  onDelta: ModelRequest["onDelta"],
): void {
  if (!block) throw new ModelError("server", "The stream continued a block that it had not begun.");
  if (delta.type === "input_json_delta") {
    block.written = (block.written ?? "") + delta.partial_json;
  } else if (delta.type === "text_delta" && block.type === "text") {
    block.text += delta.text;
    onDelta?.({ type: "text", text: delta.text });
  } else if (delta.type === "thinking_delta" && block.type === "thinking") {
    block.thinking += delta.thinking;
    onDelta?.({ type: "reasoning", text: delta.thinking });
  } else if (delta.type === "signature_delta" && block.type === "thinking") {
    block.signature = delta.signature;
  }
}

function report(usage: ReportedUsage | undefined, onUsage: OnUsage): void {
  if (typeof usage?.input_tokens !== "number" || typeof usage.output_tokens !== "number") return;
  const cacheReadTokens = usage.cache_read_input_tokens ?? undefined;
  const cacheWriteTokens = usage.cache_creation_input_tokens ?? undefined;
  const inputTokens = usage.input_tokens + (cacheReadTokens ?? 0) + (cacheWriteTokens ?? 0);
  const reasoningTokens = usage.output_tokens_details?.thinking_tokens;
  // Some compatible servers fill in zeros when they have not counted.
  if (inputTokens + usage.output_tokens === 0) return;
  onUsage({ inputTokens, outputTokens: usage.output_tokens, cacheReadTokens, cacheWriteTokens, reasoningTokens });
}
