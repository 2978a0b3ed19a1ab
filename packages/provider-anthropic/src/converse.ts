import type Anthropic from "@anthropic-ai/sdk";
import { ModelError, type ModelReply, type ModelRequest, type TokenUsage } from "@nonoka/core";
import type { ModelAttempt } from "@nonoka/core/provider";
import type { Body } from "./optional-parameters.js";
import { replyOf, resent } from "./reply.js";
import { type Block, readSegment } from "./segment.js";
import { sum } from "./usage.js";

const MAX_PAUSES = 8;

/** Sends a request, and again with what has been written so far for as long as the server pauses the turn. */
export async function converse(
  client: Anthropic,
  body: Body,
  attempt: ModelAttempt,
  onDelta: ModelRequest["onDelta"],
): Promise<ModelReply> {
  const blocks: Block[] = [];
  let next = body;
  for (let pauses = 0; pauses <= MAX_PAUSES; pauses++) {
    const earlier = attempt.usage;
    const onUsage = (usage: TokenUsage | undefined): void => {
      if (usage) attempt.usage = earlier ? sum(earlier, usage) : usage;
    };
    const response = await client.messages.create(next, { signal: attempt.signal }).asResponse();
    const segment = await readSegment(response, onUsage, onDelta);
    blocks.push(...segment.blocks);
    if (segment.stopReason !== "pause_turn") return replyOf({ ...segment, blocks }, attempt.usage);
    next = {
      ...body,
      container: segment.container ?? next.container,
      messages: [...body.messages, { role: "assistant", content: blocks.flatMap(resent) }],
    };
  }
  throw new ModelError("server", `The server paused the reply more than ${MAX_PAUSES} times.`);
}
