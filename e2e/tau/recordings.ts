import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

/** A message in OpenAI's Chat format. */
export interface ChatMessage {
  role: "system" | "user" | "assistant" | "tool";
  content: string | null;
  tool_calls?: { id: string; type: "function"; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

export interface Conversation {
  id: string;
  system: string;
  messages: ChatMessage[];
}

export interface RecordedCall {
  tool: string;
  args: unknown;
  result: string;
}

interface RecordingsFile {
  system: string;
  conversations: { task: number; trial: number; reward: number; messages: ChatMessage[] }[];
}

/** The model's reply where a recording ends with none. Asking for it sends the last recorded message to be checked. */
export const CLOSING_REPLY = "Goodbye.";

function load(folder: string): RecordingsFile {
  return JSON.parse(gunzipSync(readFileSync(join(folder, "gpt-4o-airline.json.gz"))).toString());
}

export function loadRewards(folder: string): { task: number; reward: number }[] {
  return load(folder).conversations;
}

export function loadConversations(folder: string): Conversation[] {
  const { system, conversations } = load(folder);
  return conversations.map(({ task, trial, messages }) => ({ id: `task-${task}-trial-${trial}`, system, messages }));
}

export function isWrite(tool: string): boolean {
  return /^(book_reservation|cancel_reservation|send_certificate|update_reservation_\w+)$/.test(tool);
}

/** A call's result is found by its place, since a recording may use one id for several calls. */
export function callsOf({ messages }: Conversation): RecordedCall[] {
  return messages.flatMap(({ tool_calls = [] }, at) =>
    tool_calls.map(({ function: { name, arguments: written } }, n) => ({
      tool: name,
      args: JSON.parse(written),
      result: messages[at + 1 + n]?.content ?? "",
    })),
  );
}

export function writesOf(conversation: Conversation): RecordedCall[] {
  return callsOf(conversation).filter(({ tool }) => isWrite(tool));
}

/** Each thing that the customer says, and the reply that ends the run it starts. */
export function exchangesOf({ messages }: Conversation): { prompt: string; answer: string }[] {
  return messages.flatMap(({ role, content }, at) => {
    if (role !== "user") return [];
    const last = messages.slice(at).find((later) => later.role === "assistant" && !later.tool_calls);
    return { prompt: content ?? "", answer: last?.content ?? CLOSING_REPLY };
  });
}
