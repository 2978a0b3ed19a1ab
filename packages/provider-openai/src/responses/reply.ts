import { type Citation, ModelError, type ModelReply, type ModelRequest, type ReplyPart } from "@nonoka/core";
import { type ModelAttempt, serverError } from "@nonoka/core/provider";
import type {
  Response,
  ResponseOutputItem,
  ResponseOutputMessage,
  ResponseReasoningItem,
  ResponseStreamEvent,
} from "openai/resources/responses/responses";
import { citationsOf } from "../citations.js";
import { argumentsText } from "../exact-arguments.js";
import type { Payload } from "../payloads.js";
import { tokenUsage } from "../usage.js";
import { isWebSearch, vendorToolParts } from "./vendor-tool-use.js";

/** Follows a stream to its last event, and gives the whole response. A server may also send that at once. */
export async function collectResponse(
  payloads: AsyncIterable<Payload>,
  onDelta: ModelRequest["onDelta"],
): Promise<Response> {
  const done: ResponseOutputItem[] = [];
  for await (const { value, isWhole } of payloads) {
    if (isWhole) return announced(value as Response, onDelta);
    if ("error" in value && value.error) throw serverError({ body: value });
    const event = value as ResponseStreamEvent;
    switch (event.type) {
      case "response.output_text.delta":
        onDelta?.({ type: "text", text: event.delta });
        break;
      case "response.reasoning_summary_part.added":
        if (event.summary_index > 0) onDelta?.({ type: "reasoning", text: "\n\n" });
        break;
      case "response.reasoning_summary_text.delta":
      case "response.reasoning_text.delta":
        onDelta?.({ type: "reasoning", text: event.delta });
        break;
      case "response.output_item.done":
        done.push(event.item);
        break;
      case "error":
        throw serverError({ body: event });
      case "response.completed":
      case "response.incomplete":
      case "response.failed":
        // Encrypted reasoning differs between events, and the one to send back is in the item's own last event.
        return { ...event.response, output: [...done, ...(event.response.output ?? []).slice(done.length)] };
    }
  }
  throw new ModelError("network", "The stream ended before the reply was finished.");
}

/** Whoever follows the reply gets a whole response as one delta for each part. */
function announced(response: Response, onDelta: ModelRequest["onDelta"]): Response {
  if (!onDelta || !Array.isArray(response.output)) return response;
  for (const part of response.output.flatMap(partsOf)) {
    if (part.type !== "tool_call" && part.text) onDelta({ type: part.type, text: part.text });
  }
  return response;
}

/** `tokenLimit` is for servers that call a reply completed even when the limit cut it off. */
export function readResponse(response: Response, attempt: ModelAttempt, tokenLimit?: number | null): ModelReply {
  const { output, error, status = "completed" } = response;
  const usage = tokenUsage({
    input: response.usage?.input_tokens,
    output: response.usage?.output_tokens,
    total: response.usage?.total_tokens,
    inputDetails: response.usage?.input_tokens_details,
    outputDetails: response.usage?.output_tokens_details,
    webSearches: Array.isArray(output) ? output.filter(isWebSearch).length : 0,
  });
  attempt.usage = usage;
  if (error) throw serverError({ body: error });
  if (!Array.isArray(output)) throw new ModelError("server", "The reply is not a response. Check baseURL and api.");
  if (status !== "completed" && status !== "incomplete") throw new ModelError("server", `The response is ${status}.`);

  const content = output.flatMap(partsOf);
  const refusal = refusalOf(response);
  if (refusal) return { content, finish: "refusal", refusal, usage };
  const cutOff =
    [response, ...output].some((item) => "status" in item && item.status === "incomplete") ||
    (usage && usage.outputTokens === tokenLimit);
  if (cutOff) return { content, finish: "length", usage };
  return { content, finish: content.some((part) => part.type === "tool_call") ? "tool_calls" : "stop", usage };
}

function partsOf(item: ResponseOutputItem): ReplyPart[] {
  switch (item.type) {
    case "reasoning":
      return [reasoningPart(item)];
    case "message":
      return textParts(item);
    case "function_call": {
      const { id, call_id, name } = item;
      const kept = { ...(call_id && { wireId: call_id }), ...(id && { opaque: { id } }) };
      return [{ type: "tool_call", name, arguments: argumentsText(item.arguments) || "{}", ...kept }];
    }
    default:
      return vendorToolParts(item);
  }
}

function textParts({ id, phase, content }: ResponseOutputMessage): ReplyPart[] {
  let text = "";
  const citations: Citation[] = [];
  for (const part of content) {
    if (part.type !== "output_text") continue;
    citations.push(...citationsOf(part.annotations, text.length));
    text += part.text;
  }
  if (!text) return [];
  const marks = {
    ...(phase === "commentary" && { commentary: true as const }),
    ...(citations.length > 0 && { citations }),
  };
  return [{ type: "text", text, ...marks, opaque: { id, ...(phase && { phase }) } }];
}

function reasoningPart(item: ResponseReasoningItem): ReplyPart {
  const { id, encrypted_content } = item;
  const summary = (item.summary ?? []).map(({ type, text }) => ({ type, text }));
  const content = (item.content ?? []).map(({ type, text }) => ({ type, text }));
  const text = (content.length > 0 ? content : summary).map((part) => part.text).join("\n\n");
  // A bare id refers to something that the server was told not to keep.
  if (!encrypted_content && content.length === 0) return { type: "reasoning", text };
  const body = { ...(encrypted_content && { encrypted_content }), ...(content.length > 0 && { content }) };
  return { type: "reasoning", text, opaque: { type: "reasoning", id, summary, ...body } };
}

function refusalOf({ output, incomplete_details }: Response): string | undefined {
  if (incomplete_details?.reason === "content_filter") return "The content filter stopped the reply.";
  const parts = output.flatMap((item) => (item.type === "message" ? item.content : []));
  return parts.find((part) => part.type === "refusal")?.refusal;
}
