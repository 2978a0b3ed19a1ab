import type { Json, JsonObject, JsonSchema } from "../json/json.js";
import type { AssistantTextPart, Message, ReasoningPart, ToolCallPart } from "../messages/message.js";
import type { ReasoningEffort, ToolChoice } from "./model-settings.js";
import type { TokenUsage } from "./usage.js";

/**
 * Connects a vendor or a protocol. The model `"name/model"` is routed to the provider with that name.
 * `providerConformance` in `@nonoka/testing` checks a provider of your own.
 *
 * @example
 * ```ts
 * const echo: ModelProvider = {
 *   name: "echo",
 *   async generate({ messages }) {
 *     return { content: [{ type: "text", text: messages.map(textOf).join("\n") }], finish: "stop" };
 *   },
 * };
 * new Runner({ providers: [echo], checkpoint: memoryStore() });
 * ```
 */
export interface ModelProvider {
  readonly name: string;
  /**
   * Makes one attempt: the gateway retries. Throws a `ModelError` when it fails, and rejects promptly once
   * `request.signal` aborts. A stream that stalls, or ends before its finish event, is a failure.
   */
  generate(request: ModelRequest): Promise<ModelReply>;
  capabilities?(model: string): ModelCapabilities;
}

export interface ModelCapabilities {
  contextWindow?: number;
  /** If false, images are replaced by a note that says so. */
  images?: boolean;
  /** Unless true, the output schema is also spelt out in the system prompt. */
  structuredOutput?: boolean;
}

export interface ToolDefinition {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: JsonSchema;
  /** Asks the server to hold the model to `inputSchema`, where it can. */
  readonly strict?: boolean | undefined;
}

export interface ModelRequest {
  /** The part after the provider's name. */
  model: string;
  system?: string | undefined;
  /**
   * Valid to send: each call has its result right after it, and opaque data is this model's own. Never change it.
   * Later turns append to the same array, so copy it to keep it.
   */
  messages: readonly Message[];
  tools: readonly ToolDefinition[];
  /** With `"none"`, still send the tools: removing them breaks caches and signatures. */
  toolChoice: ToolChoice;
  /** The agent's tools for this provider's vendor to run. Send them after `tools`. */
  vendorTools?: readonly JsonObject[] | undefined;
  /** The JSON Schema that the final answer must satisfy. */
  output?: JsonSchema | undefined;
  temperature?: number | undefined;
  maxTokens?: number | undefined;
  reasoningEffort?: ReasoningEffort | undefined;
  /** The agent's options for this provider. */
  providerOptions?: JsonObject | undefined;
  /** Parameters to leave out. Each was among the `parameters` of a `ModelError` that this provider threw. */
  omit?: readonly string[] | undefined;
  /** The same for all requests of a session, and safe to show a vendor. */
  cacheKey?: string | undefined;
  signal: AbortSignal;
  /** Present when someone follows the reply as it is written. Never throws. */
  onDelta?: ((delta: ModelDelta) => void) | undefined;
}

export interface ModelDelta {
  type: "text" | "reasoning";
  text: string;
}

/** `length` means cut off: no call of such a reply runs. */
export type FinishReason = "stop" | "tool_calls" | "length" | "refusal";

export type ReplyPart = AssistantTextPart | ReasoningPart | Omit<ToolCallPart, "id">;

export interface ModelReply {
  /** In the order that the model wrote them. A call with no arguments has `"{}"`. */
  content: readonly ReplyPart[];
  finish: FinishReason;
  /** Why the model refused. It is not part of `content`. */
  refusal?: string | undefined;
  /** Absent when the server reported none. Never make up zeros. */
  usage?: TokenUsage | undefined;
  /** Opaque data that belongs to the reply as a whole. */
  opaque?: Json | undefined;
  /** Set if the opaque data stops being valid when the system prompt, the tools or an earlier message changes. */
  boundToPrefix?: boolean | undefined;
  /** Where the request could not be sent as it was asked, such as a setting that this model does not take. */
  warnings?: readonly string[] | undefined;
}
