import type Anthropic from "@anthropic-ai/sdk";
import { ModelError, type ModelReply, type ModelRequest, type ReplyPart, type TokenUsage } from "@nonoka/core";
import { type ModelAttempt, parseArguments } from "@nonoka/core/provider";
import { type Block, readMessage, readStream, type Segment } from "./segment.js";

/** Anthropic requires streaming for a reply that could take more than ten minutes. */
const MAX_UNSTREAMED_TOKENS = 21_333;
const MAX_PAUSES = 8;

/** Sends a request, and again with what has been written so far for as long as the server pauses the turn. */
export async function converse(
  client: Anthropic,
  body: Anthropic.MessageCreateParamsNonStreaming,
  attempt: ModelAttempt,
  onDelta: ModelRequest["onDelta"],
): Promise<ModelReply> {
  const { signal } = attempt;
  const blocks: Block[] = [];
  let next = body;
  for (let pauses = 0; pauses <= MAX_PAUSES; pauses++) {
    const earlier = attempt.usage;
    const onUsage = (usage: TokenUsage): void => {
      attempt.usage = earlier ? sum(earlier, usage) : usage;
    };
    const segment =
      onDelta || body.max_tokens > MAX_UNSTREAMED_TOKENS
        ? await readStream(await client.messages.create({ ...next, stream: true }, { signal }), onUsage, onDelta)
        : readMessage(await client.messages.create(next, { signal }), onUsage);
    blocks.push(...segment.blocks);
    if (segment.stopReason !== "pause_turn") return replyOf({ ...segment, blocks }, attempt.usage);
    next = { ...body, messages: [...body.messages, { role: "assistant", content: blocks.map(resent) }] };
  }
  throw new ModelError("server", `The server paused the reply more than ${MAX_PAUSES} times.`);
}

function replyOf({ blocks, stopReason, explanation }: Segment, usage: TokenUsage | undefined): ModelReply {
  const content = blocks.flatMap((block) => partOf(block) ?? []);
  const reply = { content, usage, ...(content.some((part) => part.opaque) && { boundToPrefix: true }) };
  switch (stopReason) {
    case "schema_enforcement_failed":
      throw new ModelError("server", "The server could not hold the reply to its schema.");
    case "refusal":
      return { ...reply, finish: "refusal", refusal: explanation ?? undefined };
    case "max_tokens":
    case "model_context_window_exceeded":
      return { ...reply, finish: "length" };
    default:
      return { ...reply, finish: content.some((part) => part.type === "tool_call") ? "tool_calls" : "stop" };
  }
}

function partOf(block: Block): ReplyPart | undefined {
  switch (block.type) {
    case "text":
      return block.text ? { type: "text", text: block.text } : undefined;
    case "thinking": {
      const { thinking, signature } = block;
      return { type: "reasoning", text: thinking, ...(signature && { opaque: { signature } }) };
    }
    case "redacted_thinking":
      return { type: "reasoning", text: "", opaque: { data: block.data } };
    case "tool_use": {
      const written = block.written || JSON.stringify(block.input ?? {});
      return { type: "tool_call", name: block.name, arguments: written, ...(block.id && { wireId: block.id }) };
    }
    default:
      return undefined;
  }
}

function resent({ written, ...block }: Block): Anthropic.ContentBlockParam {
  return { ...block, ...(written && { input: parseArguments(written) }) };
}

function sum(a: TokenUsage, b: TokenUsage): TokenUsage {
  const both = (field: keyof TokenUsage): number | undefined =>
    a[field] === undefined ? b[field] : a[field] + (b[field] ?? 0);
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    cacheReadTokens: both("cacheReadTokens"),
    cacheWriteTokens: both("cacheWriteTokens"),
    reasoningTokens: both("reasoningTokens"),
  };
}
