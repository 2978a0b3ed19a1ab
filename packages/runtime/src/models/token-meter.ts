import type { Message, ModelRequest } from "@nonoka/core";
import { mediaBytesOf, type Thread } from "@nonoka/core/internal";

/** Errs high on purpose: English has about 4 bytes a token, and code and Chinese about 3. */
const BYTES_PER_TOKEN = 3;
const MESSAGE_TOKENS = 8;
const MAX_PREAMBLE_TOKENS = 1000;
const IMAGE_TOKENS = 1600;
/** Bytes of a document for each token that reading it costs. */
const FILE_BYTES_PER_TOKEN = 37.5;

export function estimateText(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

function estimateMessage({ content }: Message): number {
  if (typeof content === "string") return MESSAGE_TOKENS + estimateText(content);
  let tokens = MESSAGE_TOKENS;
  for (const part of content) {
    if (part.type === "tool_call") tokens += MESSAGE_TOKENS + estimateText(part.name + part.arguments);
    else if (part.type === "reasoning" && part.vendorTool) tokens += estimateText(JSON.stringify(part));
    else if (part.type === "text" || part.type === "reasoning") tokens += estimateText(part.text);
    else if (part.type === "image") tokens += IMAGE_TOKENS;
    else tokens += Math.max(IMAGE_TOKENS, Math.ceil(mediaBytesOf([part]) / FILE_BYTES_PER_TOKEN));
  }
  return tokens;
}

export function estimateMessages(messages: readonly Message[]): number {
  return messages.reduce((sum, message) => sum + estimateMessage(message), 0);
}

export function estimateRequest({
  system,
  tools,
  output,
  messages,
}: Pick<ModelRequest, "system" | "tools" | "output" | "messages">): number {
  return estimateText(`${system ?? ""}${JSON.stringify([tools, output])}`) + estimateMessages(messages);
}

const meters = new WeakMap<Thread, TokenMeter>();

/** Counts a thread's context as it grows, so that a turn costs only what is new. */
export class TokenMeter {
  #source: readonly Message[] | undefined;
  /** `totals[n]` is the estimate for the first n messages. */
  #totals = [0];

  static of(thread: Thread): TokenMeter {
    const meter = meters.get(thread) ?? new TokenMeter();
    meters.set(thread, meter);
    return meter;
  }

  /** The estimate for the messages, and how many of its tokens fit within `limit` of the provider's. */
  read({ context, measured }: Thread, overhead: number, limit: number): { tokens: number; room: number } {
    if (this.#source !== context) this.#totals = [0];
    this.#source = context;
    const totals = this.#totals;
    for (const message of context.slice(totals.length - 1))
      totals.push((totals.at(-1) ?? 0) + estimateMessage(message));

    // Where the provider's last count exceeded ours, the first part is its own preamble, and the rest a denser tokenizer.
    const estimated = overhead + (totals[measured?.messages ?? 0] ?? 0);
    const counted = Math.max(estimated, measured?.tokens ?? 0);
    const preamble = Math.min(counted - estimated, MAX_PREAMBLE_TOKENS);
    const density = (counted - preamble) / estimated || 1;
    return { tokens: totals.at(-1) ?? 0, room: Math.floor((limit - preamble) / density - overhead) };
  }
}
