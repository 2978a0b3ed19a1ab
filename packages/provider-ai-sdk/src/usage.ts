import type { LanguageModelV2Usage, LanguageModelV3Content, SharedV3ProviderMetadata } from "@ai-sdk/provider";
import type { TokenUsage } from "@nonoka/core";
import { isObject } from "@nonoka/core/internal";
import type { Ending } from "./specification.js";

export function usageOf({ usage, providerMetadata }: Ending): TokenUsage | undefined {
  const counted = isVersion2(usage)
    ? version2Usage(usage, providerMetadata)
    : {
        inputTokens: usage.inputTokens.total ?? 0,
        outputTokens: usage.outputTokens.total ?? 0,
        cacheReadTokens: usage.inputTokens.cacheRead,
        cacheWriteTokens: usage.inputTokens.cacheWrite,
        reasoningTokens: usage.outputTokens.reasoning,
      };
  // No request is without input, so this is a server that did not count.
  if (counted.inputTokens === 0) return undefined;
  const cacheWrite1hTokens = countAt(
    providerMetadata,
    "anthropic",
    "usage",
    "cache_creation",
    "ephemeral_1h_input_tokens",
  );
  return { ...counted, ...(cacheWrite1hTokens > 0 && { cacheWrite1hTokens }) };
}

/** The searches that the vendor charges for. The specification has no field for them, so each vendor's is read. */
export function webSearchesOf(
  { providerMetadata = {} }: Ending,
  pieces: readonly LanguageModelV3Content[],
  modelId: string,
): number {
  if (providerMetadata.anthropic)
    return countAt(providerMetadata, "anthropic", "usage", "server_tool_use", "web_search_requests");
  const queries = countAt(
    providerMetadata.google ?? providerMetadata.vertex,
    "groundingMetadata",
    "webSearchQueries",
    "length",
  );
  // Before Gemini 3, a prompt costs the same however many queries it makes.
  if (queries > 0) return modelId.includes("gemini-2") ? 1 : queries;
  return pieces.filter((piece) => {
    if (piece.type !== "tool-result" || !piece.toolName.startsWith("web_search") || piece.isError) return false;
    // OpenAI reports opening a page as a use of the same tool.
    return (valueAt(piece.result, "action", "type") ?? "search") === "search";
  }).length;
}

export function sum(a: TokenUsage | undefined, b: TokenUsage | undefined): TokenUsage | undefined {
  if (!a || !b) return a ?? b;
  const fields = Object.keys({ ...a, ...b }) as (keyof TokenUsage)[];
  const counted = fields.filter((field) => (a[field] ?? b[field]) !== undefined);
  return { ...a, ...Object.fromEntries(counted.map((field) => [field, (a[field] ?? 0) + (b[field] ?? 0)])) };
}

function valueAt(value: unknown, ...path: string[]): unknown {
  return path.reduce((inner, key) => (typeof inner === "object" && inner ? Reflect.get(inner, key) : undefined), value);
}

function countAt(value: unknown, ...path: string[]): number {
  return Number(valueAt(value, ...path)) || 0;
}

function isVersion2(usage: Ending["usage"]): usage is LanguageModelV2Usage {
  return !isObject(usage.inputTokens);
}

/** Version 2 passes on each vendor's way of counting: some leave out cached input, and some reasoning. */
function version2Usage(usage: LanguageModelV2Usage, { anthropic, bedrock }: SharedV3ProviderMetadata = {}): TokenUsage {
  const { inputTokens = 0, outputTokens = 0, totalTokens = 0, cachedInputTokens, reasoningTokens } = usage;
  const shared = { cacheReadTokens: cachedInputTokens, reasoningTokens };
  if (!anthropic && !bedrock) {
    return { ...shared, inputTokens, outputTokens: Math.max(outputTokens, totalTokens - inputTokens) };
  }
  const written = isObject(bedrock?.usage) ? bedrock.usage.cacheWriteInputTokens : anthropic?.cacheCreationInputTokens;
  const cacheWriteTokens = typeof written === "number" ? written : undefined;
  const cached = (cachedInputTokens ?? 0) + (cacheWriteTokens ?? 0);
  return { ...shared, inputTokens: inputTokens + cached, outputTokens, cacheWriteTokens };
}
