import type Anthropic from "@anthropic-ai/sdk";
import { Stream } from "@anthropic-ai/sdk/core/streaming";
import { ModelError, type ModelRequest, type TokenUsage } from "@nonoka/core";
import { parseArguments, serverError } from "@nonoka/core/provider";
import { type ReportedUsage, usageOf } from "./usage.js";
import { inputAsWritten } from "./written-input.js";

/** A block. A call also has its arguments as they were `written` in a stream, or as they came `whole`. */
export type Block = Anthropic.ContentBlock & { written?: string; whole?: string };

/** The answer to one HTTP request. A reply has several only when the server pauses it. */
export interface Segment {
  blocks: Block[];
  stopReason: Anthropic.StopReason | null;
  explanation: string | null | undefined;
  /** Where the vendor runs this reply's code. */
  container: string | undefined;
}

type OnUsage = (usage: TokenUsage | undefined) => void;
type OnDelta = ModelRequest["onDelta"];

/** Reads a stream or a whole message, whichever the server has sent. The SDK's readers would round long numbers. */
export async function readSegment(response: Response, onUsage: OnUsage, onDelta: OnDelta): Promise<Segment> {
  if (await isEventStream(response)) return readStream(response, onUsage, onDelta);
  return readMessage(await response.text(), onUsage, onDelta);
}

/** By how the body begins: a server that ignores `stream` may not label its answer truly either. */
async function isEventStream(response: Response): Promise<boolean> {
  const reader = response.clone().body?.getReader();
  const decoder = new TextDecoder();
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    const text = decoder.decode(chunk.value, { stream: true }).trim();
    if (!text) continue;
    // This settles only once the original has been read too.
    reader?.cancel().catch(() => {});
    return !/^[{[<]/.test(text);
  }
  return true;
}

function readMessage(json: string, onUsage: OnUsage, onDelta: OnDelta): Segment {
  const message: Partial<Anthropic.Message> = json.trimStart().startsWith("{") ? JSON.parse(json) : {};
  if ("error" in message && message.error) throw serverError({ body: message });
  if (!Array.isArray(message.content)) throw new ModelError("server", "The reply is not a message. Check baseURL.");
  onUsage(usageOf(message.usage));
  const exact = parseArguments(json)?.content as unknown[];
  const blocks = message.content.map((block, at) => opened(block, exact[at], onDelta));
  return segmentOf(blocks, message);
}

/** The SDK's own accumulator would turn arguments that were cut off into a plausible object. */
async function readStream(response: Response, onUsage: OnUsage, onDelta: OnDelta): Promise<Segment> {
  const blocks = new Map<number, Block>();
  const usage: ReportedUsage = {};
  let ending: Anthropic.RawMessageDeltaEvent["delta"] | undefined;
  const count = (latest: ReportedUsage | undefined): void => {
    // The figures are cumulative: each replaces the one before.
    Object.assign(usage, Object.fromEntries(Object.entries(latest ?? {}).filter(([, value]) => value !== null)));
    onUsage(usageOf(usage));
  };

  for await (const { event: name, data } of Stream.rawEvents(response)) {
    if (name === "error") throw serverError({ body: parseArguments(data) ?? data });
    if (!name || name === "ping" || !data) continue;
    const event: Anthropic.RawMessageStreamEvent = JSON.parse(data);
    if (event.type === "message_start") count(event.message.usage);
    else if (event.type === "content_block_start") {
      blocks.set(event.index, opened(event.content_block, parseArguments(data)?.content_block, onDelta));
    } else if (event.type === "content_block_delta") extend(blocks.get(event.index), event.delta, onDelta);
    else if (event.type === "message_delta") {
      count(event.usage);
      if (event.delta.stop_reason) ending = event.delta;
    }
  }
  if (!ending) throw new ModelError("network", "The stream ended before the reply was finished.");
  return segmentOf([...blocks.values()], ending);
}

function segmentOf(blocks: Block[], ending: Partial<Anthropic.RawMessageDeltaEvent["delta"]>): Segment {
  const { stop_reason = null, stop_details, container } = ending;
  return { blocks, stopReason: stop_reason, explanation: stop_details?.explanation, container: container?.id };
}

/** Takes in a block, and passes on any text that it has already. `exact` is the same block with no number rounded. */
function opened(block: Anthropic.ContentBlock, exact: unknown, onDelta: OnDelta): Block {
  if (block.type === "text" && block.text) onDelta?.({ type: "text", text: block.text });
  if (block.type === "thinking" && block.thinking) onDelta?.({ type: "reasoning", text: block.thinking });
  if (!("input" in block)) return block;
  return { ...block, whole: inputAsWritten(block.input ?? {}, (exact as typeof block).input ?? {}) };
}

function extend(block: Block | undefined, delta: Anthropic.RawContentBlockDelta, onDelta: OnDelta): void {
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
  } else if (delta.type === "citations_delta" && block.type === "text") {
    block.citations = [...(block.citations ?? []), delta.citation];
  }
}
