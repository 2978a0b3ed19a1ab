import type {
  LanguageModelV3FilePart,
  LanguageModelV3Message,
  LanguageModelV3TextPart,
  SharedV3ProviderOptions,
} from "@ai-sdk/provider";
import { type AssistantPart, type ContentPart, type MediaPart, type Message, textOf } from "@nonoka/core";
import { isObject } from "@nonoka/core/internal";
import {
  EMPTY_TEXT,
  parseArguments,
  sendableContent,
  withSendableCalls,
  withTextOnlyResults,
} from "@nonoka/core/provider";
import type { SupportedModel } from "./specification.js";
import type { Vendor } from "./vendor.js";
import { vendorPartOf, withWholeVendorUses } from "./vendor-parts.js";

type AssistantContent = Extract<LanguageModelV3Message, { role: "assistant" }>["content"];

export async function promptOf(
  history: readonly Message[],
  model: SupportedModel,
  vendor: Vendor,
): Promise<LanguageModelV3Message[]> {
  const supportedUrls = Object.entries(await model.supportedUrls);
  // The vendor fetches a URL or nobody does: it may have come from a tool.
  const accepts = ({ url, mediaType }: MediaPart): boolean =>
    url === undefined ||
    supportedUrls.some(
      ([type, patterns]) => mediaType.startsWith(type.replace(/\*.*/, "")) && patterns.some((each) => each.test(url)),
    );

  const prompt: LanguageModelV3Message[] = [];
  // Several packages would send a result's media to the model as base64 text.
  for (const message of withWholeVendorUses(withTextOnlyResults(withSendableCalls(history)), vendor)) {
    if (message.role === "user") {
      const parts = sendableContent(message.content, accepts);
      prompt.push({
        role: "user",
        content: (parts.length > 0 ? parts : [EMPTY_TEXT]).map((part) => userPart(part, model)),
      });
    } else if (message.role === "assistant") {
      const content = message.content.flatMap(assistantPart);
      content.length = content.findLastIndex((part) => part.type !== "reasoning") + 1;
      if (content.length > 0) prompt.push({ role: "assistant", content });
    } else {
      const value = textOf(message).trim() ? textOf(message).toWellFormed() : EMPTY_TEXT.text;
      const output = { type: message.isError ? "error-text" : "text", value } as const;
      const result = { type: "tool-result", toolCallId: message.callId, toolName: message.name, output } as const;
      const last = prompt.at(-1);
      if (last?.role === "tool") last.content.push(result);
      else prompt.push({ role: "tool", content: [result] });
    }
  }
  return prompt;
}

function userPart(part: ContentPart, model: SupportedModel): LanguageModelV3TextPart | LanguageModelV3FilePart {
  // Servers refuse half a surrogate pair, and the AI SDK sends what it is given.
  if (part.type === "text") return { type: "text", text: part.text.toWellFormed() };
  const plain = part.url ? new URL(part.url) : (part.data ?? "");
  const tagged = plain instanceof URL ? { type: "url", url: plain } : { type: "data", data: plain };
  const data: unknown = model.specificationVersion === "v4" ? tagged : plain;
  return { type: "file", mediaType: part.mediaType, filename: part.filename, data } as LanguageModelV3FilePart;
}

export function assistantPart(part: AssistantPart): AssistantContent {
  const vendorPart = vendorPartOf(part);
  if (vendorPart) return [vendorPart];
  const providerOptions = isObject(part.opaque) ? (part.opaque as SharedV3ProviderOptions) : undefined;
  if (part.type === "tool_call") {
    const input = parseArguments(part.arguments);
    return [{ type: "tool-call", toolCallId: part.id, toolName: part.name, input, providerOptions }];
  }
  // Reasoning without opaque data is another model's.
  const sendable = part.type === "text" ? part.text.trim() : providerOptions;
  return sendable ? [{ type: part.type, text: part.text, providerOptions }] : [];
}
