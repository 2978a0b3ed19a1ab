import type {
  LanguageModelV3ToolCall,
  LanguageModelV3ToolCallPart,
  LanguageModelV3ToolResult,
  LanguageModelV3ToolResultPart,
} from "@ai-sdk/provider";
import type { AssistantPart, Json, Message, ReasoningPart } from "@nonoka/core";
import { isObject } from "@nonoka/core/internal";
import { parseArguments } from "@nonoka/core/provider";
import type { Vendor } from "./vendor.js";

/** The use of a vendor's tool, or its result, as a prompt has it. */
type VendorPart = LanguageModelV3ToolCallPart | LanguageModelV3ToolResultPart;

/** Stores a use or a result as a reasoning part, ready to be sent back. */
export function storedVendorPart(piece: LanguageModelV3ToolCall | LanguageModelV3ToolResult): ReasoningPart {
  const { type, toolCallId, toolName, providerMetadata: providerOptions } = piece;
  const stored = (rest: object): ReasoningPart => ({
    type: "reasoning",
    text: "",
    // Packages leave undefined in their results, which is not JSON.
    opaque: JSON.parse(JSON.stringify({ vendorPart: { type, toolCallId, toolName, providerOptions, ...rest } })),
  });
  if (piece.type === "tool-result") {
    return stored({ output: { type: piece.isError ? "error-json" : "json", value: piece.result } });
  }
  const input = (parseArguments(piece.input) ?? {}) as Json;
  return { ...stored({ input, providerExecuted: true }), vendorTool: { name: toolName, input } };
}

export function vendorPartOf({ opaque }: AssistantPart): VendorPart | undefined {
  return isObject(opaque) && isObject(opaque.vendorPart) ? (opaque.vendorPart as unknown as VendorPart) : undefined;
}

/**
 * Servers refuse a use with no result, as in a reply that was cut off, and a result with no use. The exception is a use
 * that waits for the results of our own calls, with which the history ends.
 */
export function withWholeVendorUses(history: readonly Message[], vendor: Vendor): Message[] {
  const parts = history.flatMap(({ role, content }) =>
    role === "assistant" ? content.flatMap((part) => vendorPartOf(part) ?? []) : [],
  );
  const present = new Set(parts.map(({ type, toolCallId }) => `${type} ${toolCallId}`));
  const lastSpoken = history.findLastIndex(({ role }) => role !== "tool");
  const isSendable = (part: VendorPart | undefined, mayWait: boolean): boolean => {
    if (!part) return true;
    // This package would send Gemini's own code back as a call of ours, with no result.
    if (vendor.package === "google" && !part.providerOptions) return false;
    return present.has(`tool-call ${part.toolCallId}`) && (mayWait || present.has(`tool-result ${part.toolCallId}`));
  };
  return history.map((message, at) => {
    if (message.role !== "assistant") return message;
    const mayWait = at === lastSpoken && at < history.length - 1;
    return { ...message, content: message.content.filter((part) => isSendable(vendorPartOf(part), mayWait)) };
  });
}
