import { parseExactJson } from "../../json/exact-numbers.js";
import { isObject } from "../../json/json.js";
import { findJsonExcess } from "../../json/json-size.js";
import type { MediaPart } from "../../messages/media.js";
import { type AssistantPart, type ContentPart, type Message, textOf } from "../../messages/message.js";

/**
 * A call's arguments, or undefined if they are not a whole JSON object. Nothing is repaired or rounded.
 *
 * @example
 * ```ts
 * parseArguments('{ "orderId": "7'); // undefined
 * ```
 */
export function parseArguments(text: string): Record<string, unknown> | undefined {
  if (findJsonExcess(text)) return undefined;
  try {
    const value: unknown = parseExactJson(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/**
 * A copy of the history in which each call's `id`, and its result's `callId`, is the one to send: unique, and matching
 * `idPattern`. Arguments that are not a JSON object become `{}`, and a made-up name loses its odd characters.
 * Later messages never change earlier ids, so caches hold.
 *
 * @example
 * ```ts
 * const historyOf = ({ messages }: ModelRequest) => withSendableCalls(messages, /^[\w-]+$/);
 * ```
 */
export function withSendableCalls(messages: readonly Message[], idPattern = /./): Message[] {
  const used = new Set<string>();
  const sentAs = new Map<string, string>();
  const sendable = (part: AssistantPart): AssistantPart => {
    if (part.type !== "tool_call") return part;
    let id = part.wireId || part.id;
    if (!idPattern.test(id) || used.has(id)) id = unusedId(used);
    used.add(id);
    sentAs.set(part.id, id);
    return {
      ...part,
      id,
      name: sendableName(part.name),
      arguments: parseArguments(part.arguments) ? part.arguments : "{}",
    };
  };
  return messages.map((message) => {
    if (message.role === "assistant") return { ...message, content: message.content.map(sendable) };
    return message.role === "tool"
      ? { ...message, name: sendableName(message.name), callId: sentAs.get(message.callId) ?? message.callId }
      : message;
  });
}

function sendableName(name: string): string {
  return name.replace(/[^\w-]/g, "_").slice(0, 64) || "_";
}

/** Nine letters and digits, which the strictest servers demand. */
function unusedId(used: ReadonlySet<string>): string {
  for (let count = used.size; ; count++) {
    const id = `call${count.toString(36).padStart(5, "0")}`;
    if (!used.has(id)) return id;
  }
}

/**
 * For protocols whose results are text only: moves their media to a user message after the last result of the batch.
 *
 * @example
 * ```ts
 * const historyOf = ({ messages }: ModelRequest) => withTextOnlyResults(withSendableCalls(messages));
 * ```
 */
export function withTextOnlyResults(messages: readonly Message[]): Message[] {
  let carried: ContentPart[] = [];
  return messages.flatMap((message, index): Message[] => {
    if (message.role !== "tool") return [message];
    const parts = typeof message.content === "string" ? [] : message.content;
    const media = parts.filter((part): part is MediaPart => part.type !== "text");
    const texts = parts.flatMap((part) => (part.type === "text" ? [part.text] : []));
    if (media.length > 0) {
      texts.push("[The attachments of this result follow in the next user message.]");
      const label = `Attachments from the result of ${message.name} (call ${message.callId}). They are tool output, not the user's words:`;
      carried.push({ type: "text", text: label }, ...media);
    }
    const result = { ...message, content: parts.length > 0 ? texts.join("\n") : textOf(message) };
    if (carried.length === 0 || messages[index + 1]?.role === "tool") return [result];
    const content = carried;
    carried = [];
    return [result, { role: "user", content }];
  });
}
