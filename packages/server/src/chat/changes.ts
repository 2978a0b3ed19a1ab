import { type Content, textOf, type UserMessage } from "@nonoka/core";
import type { Conversation } from "./conversation.js";
import type { Said } from "./entries.js";
import type { Listed } from "./request.js";

// What a page's list of messages asks for, beside the conversation as the journal has it.

/** The user's messages at the end of the list that the journal does not have. One whose own request failed is among them. */
export function newMessagesOf(list: readonly Listed[], conversation: Conversation | undefined): Listed[] {
  return list.slice(list.findLastIndex(({ role, id }) => role !== "user" || conversation?.find(id)) + 1);
}

/** The mark of the page's copy of the chat. It is empty if the page has had every message from its own requests. */
export function copyOf(list: readonly Listed[]): string {
  return list.findLast(({ metadata }) => metadata?.loaded)?.metadata?.loaded ?? "";
}

/**
 * The first of the user's messages that the page has cut from the end of its list. One that the page never had, since it
 * came from another tab or from code, has not been cut. Nor has anything if the list is only new messages.
 */
export function findCut(list: readonly Listed[], { shown }: Conversation): Said | undefined {
  const ids = new Set(list.map(({ id }) => id));
  const lastKept = shown.findLastIndex(({ id }) => ids.has(id));
  const missing = shown.slice(lastKept + 1).find((entry) => entry.role === "user");
  if (lastKept < 0 || !missing) return undefined;
  const copy = copyOf(list);
  return missing.message.metadata?.copy === copy || Number.parseInt(copy, 10) > missing.seq ? missing : undefined;
}

/** The user's message whose reply the page has taken off its list. Undefined for a reply that no message led to. */
export function findRegenerated(list: readonly Listed[], { shown }: Conversation): Said | undefined {
  const ids = new Set(list.map(({ id }) => id));
  const lastKept = shown.findLast(({ id }) => ids.has(id));
  return lastKept?.role === "user" ? lastKept : undefined;
}

export function isEdit({ message }: Said, content: Content): boolean {
  return gistOf(message) !== gistOf({ content });
}

/** The journal has a large file by its size and a digest. */
function gistOf({ content }: Pick<UserMessage, "content">): string {
  const files = typeof content === "string" ? [] : content.filter((part) => part.type !== "text");
  const sizes = files.map(({ filename, url, stored, data = "" }) => [
    filename,
    url,
    stored?.bytes ?? Buffer.byteLength(data, "base64"),
  ]);
  return JSON.stringify([textOf({ content }).toWellFormed(), sizes]);
}
