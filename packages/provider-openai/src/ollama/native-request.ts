import type { ModelRequest } from "@nonoka/core";
import { parseArguments } from "@nonoka/core/provider";
import type { ChatCompletionMessageParam } from "openai/resources/chat/completions";
import { chatRequest } from "../chat/request.js";
import type { Dialect } from "../dialect.js";

export interface NativeMessage {
  role: string;
  content: string;
  images?: string[];
  tool_calls?: object[];
  tool_name?: string | undefined;
}

export interface NativeRequest {
  model: string;
  messages: NativeMessage[];
  tools: object[] | undefined;
  think: unknown;
}

/** The same prompt in Ollama's own protocol, so that it is counted alike and found in the server's cache. */
export function nativeRequest(request: ModelRequest, dialect: Dialect, effort: unknown): NativeRequest {
  const { model, messages, tools } = chatRequest(request, dialect, []);
  const toolNames = new Map<string, string>();
  const think = effort === "none" ? false : effort;
  return { model, messages: messages.flatMap((message) => nativeMessages(message, toolNames)), tools, think };
}

function nativeMessages(message: ChatCompletionMessageParam, toolNames: Map<string, string>): NativeMessage[] {
  const { role, content } = message;
  if (Array.isArray(content)) {
    return content.map((part) =>
      part.type === "image_url"
        ? { role, content: "", images: [part.image_url.url.replace(/^data:[^,]*,/, "")] }
        : { role, content: part.type === "text" ? part.text : "" },
    );
  }
  const said = { role, content: content ?? "" };
  if (role === "tool") return [{ ...said, tool_name: toolNames.get(message.tool_call_id) }];
  if (role !== "assistant" || !message.tool_calls) return [said];
  const calls = message.tool_calls.filter((call) => call.type === "function");
  for (const call of calls) toolNames.set(call.id, call.function.name);
  const tool_calls = calls.map(({ id, function: { name, arguments: written } }) => ({
    id,
    function: { name, arguments: parseArguments(written) },
  }));
  return [{ ...said, tool_calls }];
}
