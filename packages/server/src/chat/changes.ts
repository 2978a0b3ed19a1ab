import { type Content, textOf } from "@nonoka/core";
import type { Chat } from "./chat.js";
import type { Conversation } from "./conversation.js";
import type { UserEntry } from "./entries.js";
import { storedData } from "./files.js";
import { contentOf, type Listed } from "./request.js";

// What a page's list of messages asks for, beside the conversation as the journal has it.

/** The user's messages that the journal does not have. One whose own request failed is among them. */
export function newMessagesOf(list: readonly Listed[], conversation: Conversation | undefined): Listed[] {
  const lastKnown = list.findLastIndex(({ role, id }) => role === "user" && conversation?.find(id));
  // Of a list that the journal knows nothing of, only the end is believed.
  const from = lastKnown < 0 ? list.findLastIndex(({ role }) => role !== "user") : lastKnown;
  return list.slice(from + 1).filter(({ role }) => role === "user");
}

/**
 * Names one page's copy of the chat, to tell it from another tab's. The name is the `loaded` mark of the history that
 * the page got, which begins with the journal's length then. A page that loaded none is named after its first message.
 */
export function copyOf(list: readonly Listed[]): string {
  return markOf(list) ?? `from ${list.find(({ role }) => role === "user")?.id}`;
}

/**
 * The user's messages that the journal has after the last one in the list. `wereSeen`: the page had all of them, and so has
 * cut them. Otherwise it is behind, since some came from another tab or from code.
 */
export function missingFrom(
  list: readonly Listed[],
  { shown }: Conversation,
): { first: UserEntry; wereSeen: boolean } | undefined {
  const ids = new Set(list.map(({ id }) => id));
  const lastKept = shown.findLastIndex(({ id }) => ids.has(id));
  const missing = shown.slice(lastKept + 1).filter((entry) => entry.role === "user");
  const [first] = missing;
  if (lastKept < 0 || !first) return undefined;
  const copy = copyOf(list);
  const wasSeen = ({ seq, message }: UserEntry): boolean =>
    message.metadata?.copy === copy || Number.parseInt(copy, 10) > seq;
  return { first, wereSeen: missing.every(wasSeen) };
}

/** The user's message whose reply the page has taken off its list. Undefined for a reply that no message led to. */
export function findRegenerated(list: readonly Listed[], { shown }: Conversation): UserEntry | undefined {
  const ids = new Set(list.map(({ id }) => id));
  const lastKept = shown.findLast(({ id }) => ids.has(id));
  return lastKept?.role === "user" ? lastKept : undefined;
}

/** Whether the user had seen the latest question on writing this. A page that sends only its new message is believed. */
export function mayAnswerQuestion(
  list: readonly Listed[],
  message: Listed,
  conversation: Conversation | undefined,
): boolean {
  if (message.metadata?.mayAnswerQuestion === false) return false;
  const id = conversation?.current?.chunks.findLast(({ chunk }) => chunk.type === "data-question")?.chunk.id;
  const hasIt = ({ parts }: Listed): boolean => Array.isArray(parts) && parts.some((part) => part?.id === id);
  return list.length === 1 || (id !== undefined && list.slice(0, list.indexOf(message)).some(hasIt));
}

export async function isEdit(chat: Chat, { message: { content } }: UserEntry, listed: Listed): Promise<boolean> {
  const [before, after] = await Promise.all([gistOf(chat, content), gistOf(chat, await contentOf(chat, listed))]);
  return before !== after;
}

function markOf(list: readonly Listed[]): string | undefined {
  return list.findLast(({ metadata }) => metadata?.loaded)?.metadata?.loaded;
}

async function gistOf(chat: Chat, content: Content): Promise<string> {
  const files = typeof content === "string" ? [] : content.filter((part) => part.type !== "text");
  const data = files.map(async ({ filename, url, stored, data }) => [
    filename,
    stored ? await storedData(chat, stored.id) : (data ?? url),
  ]);
  return JSON.stringify([textOf({ content }).toWellFormed(), await Promise.all(data)]);
}
