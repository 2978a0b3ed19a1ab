import { type ContentPart, type JsonSchema, type Message, redact, textOf } from "@nonoka/core";
import { argumentsOf, type Briefing, toolCallsOf } from "@nonoka/core/internal";
import type { Runner } from "@nonoka/runtime";
import { readConversation } from "./conversation.js";
import { withData } from "./media.js";

type ChatPart =
  | { type: "text"; text: string }
  | { type: "image_url"; image_url: { url: string } }
  | { type: "file"; file: { filename: string; file_data: string } };

/** A message in OpenAI's Chat format. */
export type ChatMessage =
  | { role: "system"; content: string }
  | { role: "user"; content: string | ChatPart[] }
  | {
      role: "assistant";
      content: string | null;
      tool_calls?: { id: string; type: "function"; function: { name: string; arguments: string } }[];
      /** The reply is context, and is not to be trained on. */
      weight?: 0;
    }
  | { role: "tool"; tool_call_id: string; content: string };

/** One line of a training file. */
export interface ChatExample {
  messages: ChatMessage[];
  tools?: { type: "function"; function: { name: string; description: string; parameters: JsonSchema } }[];
}

/**
 * A session as training examples, with credentials redacted. There is one for each stretch in which the model had the
 * same prompt and tools, so a handoff starts another. Each ends with a reply of the model.
 *
 * @example
 * ```ts
 * import { chatExamples } from "@nonoka/evals";
 * import type { Runner } from "@nonoka/runtime";
 *
 * export async function print(runner: Runner, sessionId: string) {
 *   for (const example of await chatExamples(runner, sessionId)) console.log(JSON.stringify(example));
 * }
 * ```
 */
export async function chatExamples(runner: Runner, sessionId: string): Promise<ChatExample[]> {
  // In this order, so that a run under way cannot add a reply whose briefing has not been read.
  const { messages = [] } = (await runner.getSession(sessionId)) ?? {};
  const { briefings } = await readConversation(runner, sessionId);
  const chat: ChatMessage[] = [];
  const stretches: { briefing: Briefing | undefined; from: number; to: number }[] = [];
  let replies = 0;
  for (const message of messages) {
    const briefing = message.role === "assistant" ? briefings[replies++] : undefined;
    const converted = await toChat(message, (parts) => withData(runner, sessionId, parts));
    if (converted.content === null && !("tool_calls" in converted)) continue;
    chat.push(converted);
    if (message.role !== "assistant") continue;
    const last = stretches.at(-1);
    if (last && last.briefing === briefing) last.to = chat.length;
    else stretches.push({ briefing, from: chat.length - 1, to: chat.length });
  }
  return stretches.map(({ briefing: { system, tools = [] } = {}, from, to }) => ({
    messages: [
      // A prompt that is made from `deps` is never stored.
      ...(typeof system === "string" && system ? [{ role: "system", content: redact(system) } as const] : []),
      ...chat
        .slice(0, to)
        .map((each, at): ChatMessage => (at < from && each.role === "assistant" ? { ...each, weight: 0 } : each)),
    ],
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, inputSchema: parameters }) => ({
        type: "function" as const,
        function: { name, description, parameters },
      })),
    }),
  }));
}

async function toChat(
  message: Message,
  load: (parts: readonly ContentPart[]) => Promise<ContentPart[]>,
): Promise<ChatMessage> {
  const text = redactJson(textOf(message));
  if (message.role === "tool") return { role: "tool", tool_call_id: message.callId, content: text };
  if (message.role === "user") {
    const { content } = message;
    return { role: "user", content: typeof content === "string" ? text : (await load(content)).map(toChatPart) };
  }
  const calls = toolCallsOf(message).map(({ id, name, arguments: args }) => ({
    id,
    type: "function" as const,
    function: { name, arguments: redactJson(args) },
  }));
  return { role: "assistant", content: text || null, ...(calls.length > 0 && { tool_calls: calls }) };
}

/** JSON is redacted as data, so that it is still JSON afterwards. */
function redactJson(text: string): string {
  const value = argumentsOf({ arguments: text });
  if (typeof value !== "object") return redact(text);
  const shown = JSON.stringify(redact(value));
  return shown === JSON.stringify(value) ? text : shown;
}

function toChatPart(part: ContentPart): ChatPart {
  if (part.type === "text") return { type: "text", text: redact(part.text) };
  const url = part.url === undefined ? `data:${part.mediaType};base64,${part.data}` : redact(part.url);
  if (part.type === "image") return { type: "image_url", image_url: { url } };
  // The format has no file by URL.
  return part.url
    ? { type: "text", text: url }
    : { type: "file", file: { filename: part.filename ?? "file", file_data: url } };
}
