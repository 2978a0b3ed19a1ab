import {
  type AssistantMessage,
  type ContentPart,
  type Json,
  type MediaPart,
  type Message,
  type ModelRequest,
  textOf,
} from "@nonoka/core";
import { isObject } from "@nonoka/core/internal";
import {
  EMPTY_TEXT,
  sendableContent,
  toolCallsOf,
  withSendableCalls,
  withTextOnlyResults,
} from "@nonoka/core/provider";
import type {
  ChatCompletionContentPart,
  ChatCompletionCreateParamsBase,
  ChatCompletionMessageParam,
} from "openai/resources/chat/completions";
import type { Dialect } from "../dialect.js";
import { effortOf } from "../reasoning-settings.js";
import { cacheKeyOf, functionOf, IMAGE_TYPE, promptAndFormat, resultText, urlOf } from "../request-parts.js";

/** What Google gives for calls that Gemini did not make. */
const UNSIGNED = { extra_content: { google: { thought_signature: "skip_thought_signature_validator" } } };

export function chatRequest(
  request: ModelRequest,
  dialect: Dialect,
  warnings: string[],
): ChatCompletionCreateParamsBase {
  const { system, format } = promptAndFormat(request, dialect);
  const messages = chatMessages(request.messages, dialect);
  return {
    model: request.model,
    messages: system ? [{ role: "system", content: system }, ...messages] : messages,
    ...(request.tools.length > 0 && {
      tools: request.tools.map((tool) => ({ type: "function", function: functionOf(tool, warnings) })),
      tool_choice: toolChoiceOf(request),
    }),
    response_format: format && { type: "json_schema", json_schema: format },
    temperature: request.temperature,
    reasoning_effort: effortOf(request, dialect, warnings),
    [dialect.maxTokensField]: request.maxTokens,
    prompt_cache_key: cacheKeyOf(request, dialect),
    ...(dialect.stream && { stream: true, stream_options: { include_usage: true } }),
  };
}

function toolChoiceOf({ toolChoice }: ModelRequest): ChatCompletionCreateParamsBase["tool_choice"] {
  if (typeof toolChoice === "object") return { type: "function", function: { name: toolChoice.tool } };
  // "auto" is the default, and some servers refuse to be told so.
  return toolChoice === "auto" ? undefined : toolChoice;
}

function chatMessages(history: readonly Message[], dialect: Dialect): ChatCompletionMessageParam[] {
  const messages: ChatCompletionMessageParam[] = [];
  // Many chat templates demand that roles alternate, so a run of user messages becomes one.
  let said: ContentPart[] | undefined;
  const flush = (): void => {
    if (!said) return;
    if (dialect.mistral && messages.at(-1)?.role === "tool") messages.push({ role: "assistant", content: "Noted." });
    messages.push({ role: "user", content: userContent(said) });
    said = undefined;
  };

  for (const message of withTextOnlyResults(
    withSendableCalls(history, dialect.mistral ? /^[a-z\d]{9}$/i : undefined),
  )) {
    if (message.role === "user") {
      said = [...(said ?? []), ...sendableContent(message.content, accepts)];
    } else if (message.role === "tool") {
      const content = resultText(textOf(message) || EMPTY_TEXT.text, message.isError);
      messages.push({ role: "tool", tool_call_id: message.callId, content });
    } else if (textOf(message).trim() || toolCallsOf(message).length > 0) {
      flush();
      messages.push(assistantMessage(message, dialect));
    }
  }
  flush();
  return messages;
}

function accepts({ mediaType, data }: MediaPart): boolean {
  return IMAGE_TYPE.test(mediaType) || (mediaType === "application/pdf" && data !== undefined);
}

/** A string where that will do, since text-only servers refuse a list. */
function userContent(parts: ContentPart[]): string | ChatCompletionContentPart[] {
  if (parts.every((part) => part.type === "text")) return parts.map(({ text }) => text).join("\n\n") || EMPTY_TEXT.text;
  return parts.map((part) => {
    if (part.type === "text") return part;
    if (part.type === "image") return { type: "image_url", image_url: { url: urlOf(part) } };
    return { type: "file", file: { filename: part.filename ?? "document.pdf", file_data: urlOf(part) } };
  });
}

function assistantMessage(
  message: AssistantMessage,
  { resendReasoning, signsCalls }: Dialect,
): ChatCompletionMessageParam {
  const calls = toolCallsOf(message);
  const lacksSignature = signsCalls && [message, ...calls].every(({ opaque }) => !opaque);
  const reasoning = message.content.filter((part) => part.type === "reasoning");
  const resend = resendReasoning ?? reasoning.some((part) => part.opaque === "reasoning_content");
  return {
    ...echoed(message.opaque),
    role: "assistant",
    content: textOf(message) || null,
    ...(resend && { reasoning_content: reasoning.map((part) => part.text).join("") }),
    ...(calls.length > 0 && {
      tool_calls: calls.map(({ id, name, arguments: written, opaque }) => ({
        ...(lacksSignature ? UNSIGNED : echoed(opaque)),
        id,
        type: "function",
        function: { name, arguments: written },
      })),
    }),
  };
}

/** Only the fields that this protocol stored: the same model may have been reached through the other one before. */
function echoed(opaque: Json | undefined): object {
  return isObject(opaque) ? { extra_content: opaque.extra_content, reasoning_details: opaque.reasoning_details } : {};
}
