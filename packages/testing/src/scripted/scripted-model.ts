import {
  type Awaitable,
  type ModelCapabilities,
  ModelError,
  type ModelProvider,
  type ModelReply,
  type ModelRequest,
  textOf,
} from "@nonoka/core";
import { isFromPerson } from "@nonoka/core/internal";
import { type ScriptedReply, toReply } from "./replies.js";

export type ScriptFunction = (request: ModelRequest) => Awaitable<ScriptedReply>;

/** A list is used up one entry per request. A function keeps no count, and so also works across processes. */
export type Script = readonly (ScriptedReply | ScriptFunction)[] | ScriptFunction;

export interface ScriptedModel extends ModelProvider {
  /** Every request so far, as it was when it was made. */
  readonly requests: readonly ModelRequest[];
}

export interface ScriptedModelOptions {
  /** `"scripted"` by default, so that agents use a model such as `"scripted/demo"`. */
  name?: string;
  capabilities?: ModelCapabilities;
}

/**
 * A provider that gives prepared replies. It streams them word by word, and counts four characters as a token.
 *
 * @example
 * ```ts
 * const model = scriptedModel(["Hello."]);
 * const runner = new Runner({ providers: [model], checkpoint: memoryStore() });
 * await runner.runReact(defineAgent({ name: "chat", model: "scripted/demo" }), "Hi");
 * console.log(model.requests.length); // 1
 * ```
 */
export function scriptedModel(
  script: Script,
  { name = "scripted", capabilities = {} }: ScriptedModelOptions = {},
): ScriptedModel {
  const requests: ModelRequest[] = [];
  const countInput = inputCounter();
  return {
    name,
    requests,
    capabilities: () => capabilities,
    async generate(request) {
      request.signal.throwIfAborted();
      const entry = typeof script === "function" ? script : script[requests.length];
      requests.push(asItIsNow(request));
      if (entry === undefined)
        throw new ModelError("invalid_request", `The scripted model has no reply for request ${requests.length}.`);
      const inputTokens = countInput(request);
      const reply = toReply(typeof entry === "function" ? await entry(request) : entry);
      stream(reply, request);
      return "usage" in reply ? reply : { ...reply, usage: { inputTokens, outputTokens: tokensOf(reply) } };
    },
  };
}

/**
 * Picks the reply by how many the model has given since the user last spoke, so a new process finds its place.
 *
 * @example
 * ```ts
 * scriptedModel(byTurn([calls("refund", { orderId: "7", cents: 500 }), "Refunded."]));
 * ```
 */
export function byTurn(replies: readonly (ScriptedReply | ScriptFunction)[]): ScriptFunction {
  return (request) => {
    const { messages } = request;
    const asked = messages.findLastIndex(isFromPerson);
    const turn = messages.slice(asked + 1).filter(({ role }) => role === "assistant").length;
    const reply =
      replies[turn] ?? new ModelError("invalid_request", `The scripted model has no reply for turn ${turn + 1}.`);
    return typeof reply === "function" ? reply(request) : reply;
  };
}

/** The history is only ever appended to, so its length is enough to find it again. */
function asItIsNow(request: ModelRequest): ModelRequest {
  const { messages } = request;
  const { length } = messages;
  return Object.defineProperty({ ...request }, "messages", { enumerable: true, get: () => messages.slice(0, length) });
}

function stream({ content }: ModelReply, { onDelta }: ModelRequest): void {
  if (!onDelta) return;
  for (const part of content) {
    if (part.type !== "tool_call")
      for (const text of part.text.match(/\S+\s*|\s+/g) ?? []) onDelta({ type: part.type, text });
  }
}

/** Counts only the messages that are new, so that a long run does not slow down. */
function inputCounter(): (request: ModelRequest) => number {
  const counted = new WeakMap<object, { length: number; tokens: number }>();
  return ({ system = "", messages }) => {
    const { length, tokens } = counted.get(messages) ?? { length: 0, tokens: tokensOf({ content: system }) };
    const total = messages.slice(length).reduce((sum, message) => sum + tokensOf(message), tokens);
    counted.set(messages, { length: messages.length, tokens: total });
    return total;
  };
}

function tokensOf(message: Pick<ModelReply, "content"> | Parameters<typeof textOf>[0]): number {
  const parts = typeof message.content === "string" ? [] : message.content;
  const args = parts.reduce((sum, part) => sum + ("arguments" in part ? part.arguments.length : 0), 0);
  return Math.ceil((textOf(message).length + args) / 4);
}
