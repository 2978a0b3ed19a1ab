import type {
  AssistantMessage,
  AssistantPart,
  ContentPart,
  MediaPart,
  Message,
  ModelRequest,
  ToolMessage,
} from "@nonoka/core";
import { isObject } from "@nonoka/core/internal";
import { EMPTY_TEXT, sendableContent, withSendableCalls } from "@nonoka/core/provider";
import type {
  ResponseCreateParamsBase,
  ResponseInputContent,
  ResponseInputItem,
  ResponseOutputMessage,
  ResponseReasoningItem,
  Tool,
} from "openai/resources/responses/responses";
import type { Dialect } from "../dialect.js";
import { effortOf } from "../reasoning-settings.js";
import { cacheKeyOf, functionOf, IMAGE_TYPE, promptAndFormat, resultText, urlOf } from "../request-parts.js";

export const ENCRYPTED_REASONING = "reasoning.encrypted_content";

export function responsesRequest(
  request: ModelRequest,
  dialect: Dialect,
  warnings: string[],
): ResponseCreateParamsBase {
  const { system, format } = promptAndFormat(request, dialect);
  const { toolChoice, vendorTools = [] } = request;
  const effort = effortOf(request, dialect, warnings);
  const tools = [
    // Left unsaid, the server turns `strict` on and makes optional arguments required.
    ...request.tools.map((tool) => ({ type: "function", strict: false, ...functionOf(tool, warnings) })),
    ...vendorTools,
  ];
  return {
    model: request.model,
    instructions: system,
    input: withSendableCalls(request.messages).flatMap(itemsOf),
    ...(tools.length > 0 && {
      tools: tools as Tool[],
      tool_choice: typeof toolChoice === "object" ? { type: "function", name: toolChoice.tool } : toolChoice,
    }),
    text: format && { format: { type: "json_schema", ...format } },
    temperature: request.temperature,
    reasoning: effort && { effort },
    max_output_tokens: request.maxTokens,
    prompt_cache_key: cacheKeyOf(request, dialect),
    // The journal is the only state, so reasoning has to travel with the conversation. A model of unknown name may reason.
    store: false,
    include: dialect.family?.reasons === false ? undefined : [ENCRYPTED_REASONING],
    stream: dialect.stream || undefined,
  };
}

function itemsOf(message: Message): ResponseInputItem[] {
  if (message.role === "assistant") return assistantItems(message);
  if (message.role === "tool") return [resultItem(message)];
  const parts = sendableContent(message.content, accepts);
  return [{ type: "message", role: "user", content: (parts.length > 0 ? parts : [EMPTY_TEXT]).map(inputContent) }];
}

function resultItem({ callId, content, isError }: ToolMessage): ResponseInputItem {
  const parts = sendableContent(content, accepts);
  const output = parts.every((part) => part.type === "text")
    ? resultText(parts.map(({ text }) => text).join("\n") || EMPTY_TEXT.text, isError)
    : [...(isError ? [{ type: "text", text: "Error:" } as const] : []), ...parts].map(inputContent);
  return { type: "function_call_output", call_id: callId, output };
}

function accepts({ mediaType }: MediaPart): boolean {
  return IMAGE_TYPE.test(mediaType) || mediaType === "application/pdf";
}

function inputContent(part: ContentPart): ResponseInputContent {
  if (part.type === "text") return { type: "input_text", text: part.text };
  if (part.type === "image") return { type: "input_image", image_url: urlOf(part), detail: "auto" };
  if (part.url) return { type: "input_file", file_url: part.url };
  return { type: "input_file", filename: part.filename ?? "document.pdf", file_data: urlOf(part) };
}

/** The server refuses reasoning without the item that followed it, and that item's id without its reasoning. */
function assistantItems({ content }: AssistantMessage): ResponseInputItem[] {
  const spoken = content.filter((part) => part.type !== "text" || part.text);
  const parts = spoken.slice(0, spoken.findLastIndex((part) => part.type !== "reasoning" || part.vendorTool) + 1);
  const linked = parts.some((part) => isReasoningItem(part.opaque));
  return parts.flatMap((part) => assistantItem(part, linked) ?? []);
}

function assistantItem(part: AssistantPart, linked: boolean): ResponseInputItem | undefined {
  const opaque: unknown = part.opaque;
  // A use of a vendor's tool is an item with an id, so it too goes back only beside its reasoning.
  if (part.type === "reasoning" && part.vendorTool)
    return linked ? (opaque as ResponseInputItem | undefined) : undefined;
  if (part.type === "reasoning") return isReasoningItem(opaque) ? opaque : undefined;
  const stored = (opaque ?? {}) as Partial<Pick<ResponseOutputMessage, "id" | "phase">>;
  const id = linked ? stored.id : undefined;
  if (part.type === "tool_call") {
    return { type: "function_call", id, call_id: part.id, name: part.name, arguments: part.arguments };
  }
  const message = { type: "message", role: "assistant", phase: stored.phase } as const;
  if (!id) return { ...message, content: part.text };
  return { ...message, id, status: "completed", content: [{ type: "output_text", text: part.text, annotations: [] }] };
}

function isReasoningItem(opaque: unknown): opaque is ResponseReasoningItem {
  return isObject(opaque) && opaque.type === "reasoning";
}
