import { type ContentPart, type Message, textOf, type UserMessage } from "@nonoka/core";
import { shortenResult } from "@nonoka/core/internal";
import { hasOpaque, withoutOpaque } from "../models/sendable-history.js";

// Each of these gives the same object if the message has nothing of the kind to take out.

const MEDIA_NOTE: ContentPart = { type: "text", text: "[An image or a file, which the model's provider refused.]" };

export const HISTORY_NOTE: UserMessage = {
  role: "user",
  source: "compaction",
  content: "[The earlier messages, which the model's provider refused. Tools may have been run in them.]",
};

export function withoutReasoning(message: Message): Message {
  return message.role === "assistant" && hasOpaque(message) ? withoutOpaque(message) : message;
}

export function withoutMedia(message: Message, note = MEDIA_NOTE): Message {
  if (message.role === "assistant" || typeof message.content === "string") return message;
  if (message.content.every(({ type }) => type === "text")) return message;
  return { ...message, content: message.content.map((part) => (part.type === "text" ? part : note)) };
}

export function shortened(message: Message, characters: number): Message {
  if (message.role !== "tool" || textOf(message).length <= characters) return message;
  const media = typeof message.content === "string" ? [] : message.content.filter(({ type }) => type !== "text");
  return {
    ...message,
    content: [{ type: "text", text: shortenResult(textOf(message), characters, message.callId) }, ...media],
  };
}

/** A note in place of all that a person, a tool or the model wrote. Which calls were made, and how they ended, stays. */
export function withoutText(message: Message): Message {
  if (message.role === "user")
    return message.source ? message : { ...message, content: "[A message, which the model's provider refused.]" };
  if (message.role === "tool") {
    const outcome = message.isError ? "ended in an error, and may have taken effect" : "succeeded";
    return { ...message, content: `[The call ${outcome}. The model's provider refused the text of its result.]` };
  }
  const { content, ...rest } = withoutOpaque(message);
  const calls = content.flatMap((part) => (part.type === "tool_call" ? { ...part, arguments: "{}" } : []));
  const text = "[A reply, whose text and arguments the model's provider refused.]";
  return { ...rest, content: [{ type: "text", text }, ...calls] };
}
