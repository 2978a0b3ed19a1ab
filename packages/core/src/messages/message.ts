import type { Json, JsonObject } from "../json/json.js";
import type { MediaPart } from "./media.js";

export interface TextPart {
  type: "text";
  text: string;
}

export type ContentPart = TextPart | MediaPart;
export type Content = string | readonly ContentPart[];

/** Signatures, encrypted reasoning and the like. Only the model that issued it ever gets it back. */
interface Opaque {
  opaque?: Json;
}

/** A source that a reply draws on, such as a page that the vendor's web search found. */
export type Citation = {
  url?: string;
  title?: string;
  /** The words of the source. */
  quote?: string;
  /** The stretch of the part's text that it supports. */
  start?: number;
  end?: number;
};

export interface AssistantTextPart extends TextPart, Opaque {
  /** What the model says while it works, as opposed to its answer. */
  commentary?: true;
  citations?: readonly Citation[];
}

/** What the model did on its way to a reply: thinking, or the use of a tool that its vendor runs. */
export interface ReasoningPart extends Opaque {
  type: "reasoning";
  /** What may be shown to a person. Empty when the reasoning is redacted or encrypted. */
  text: string;
  /** A tool that the vendor ran, such as web search, and what the model asked of it. */
  vendorTool?: { name: string; input?: Json };
}

export interface ToolCallPart extends Opaque {
  type: "tool_call";
  /** Minted by Nonoka, and unique within the session. */
  id: string;
  /** The provider's own id, if it gave one. Send `wireId ?? id`. */
  wireId?: string;
  name: string;
  /** Exactly what the model wrote, which may not be valid JSON. */
  arguments: string;
}

export type AssistantPart = AssistantTextPart | ReasoningPart | ToolCallPart;

export interface UserMessage {
  role: "user";
  content: Content;
  /** Absent when a person wrote the message. `background`: the result of work that the agent had started. */
  source?: "guidance" | "compaction" | "background";
  metadata?: JsonObject;
}

export interface AssistantMessage extends Opaque {
  role: "assistant";
  content: readonly AssistantPart[];
  /** The `provider/model` that wrote it. */
  model: string;
  /** A digest of what the opaque data is bound to, for providers that sign everything before it. */
  binding?: string;
  metadata?: JsonObject;
}

export interface ToolMessage {
  role: "tool";
  callId: string;
  /** The call's `wireId`. Send `wireId ?? callId`. */
  wireId?: string;
  name: string;
  content: Content;
  isError?: true;
  /** Compaction keeps this result. */
  protected?: true;
  metadata?: JsonObject;
}

export type Message = UserMessage | AssistantMessage | ToolMessage;

/**
 * The text of a message, without reasoning, calls or media.
 *
 * @example
 * ```ts
 * const transcript = (messages: Message[]) => messages.map(textOf).join("\n");
 * ```
 */
export function textOf({ content }: { content: string | readonly { type: string; text?: string }[] }): string {
  if (typeof content === "string") return content;
  let text = "";
  for (const part of content) if (part.type === "text") text += part.text;
  return text;
}

/**
 * The tool calls that a message makes, in order.
 *
 * @example
 * ```ts
 * const toolsCalled = (messages: Message[]) => messages.flatMap(toolCallsOf).map(({ name }) => name);
 * ```
 */
export function toolCallsOf(message: Message): ToolCallPart[] {
  return message.role === "assistant" ? message.content.filter((part) => part.type === "tool_call") : [];
}

/** A person wrote it. Other messages with the user's role come from Nonoka, and have a `source`. */
export function isFromPerson(message: Message | undefined): message is UserMessage & { source?: undefined } {
  return message?.role === "user" && !message.source;
}

/** The messages that the model has yet to read. */
export function sinceLastReply(messages: readonly Message[]): Message[] {
  return messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
}
