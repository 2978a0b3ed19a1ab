import type Anthropic from "@anthropic-ai/sdk";
import type { TokenUsage } from "@nonoka/core";

export type ReportedUsage = Partial<Anthropic.MessageDeltaUsage & Pick<Anthropic.Usage, "cache_creation">>;

export function usageOf(usage: ReportedUsage | undefined): TokenUsage | undefined {
  if (typeof usage?.input_tokens !== "number" || typeof usage.output_tokens !== "number") return undefined;
  const cacheReadTokens = usage.cache_read_input_tokens ?? undefined;
  const cacheWriteTokens = usage.cache_creation_input_tokens ?? undefined;
  const inputTokens = usage.input_tokens + (cacheReadTokens ?? 0) + (cacheWriteTokens ?? 0);
  // Some compatible servers fill in zeros when they have not counted.
  if (inputTokens + usage.output_tokens === 0) return undefined;
  return {
    inputTokens,
    outputTokens: usage.output_tokens,
    cacheReadTokens,
    cacheWriteTokens,
    cacheWrite1hTokens: usage.cache_creation?.ephemeral_1h_input_tokens || undefined,
    reasoningTokens: usage.output_tokens_details?.thinking_tokens,
    webSearches: usage.server_tool_use?.web_search_requests || undefined,
  };
}

export function sum(earlier: TokenUsage, later: TokenUsage): TokenUsage {
  const total = { ...earlier };
  for (const field of Object.keys(later) as (keyof TokenUsage)[]) {
    const more = later[field];
    if (more !== undefined) total[field] = (total[field] ?? 0) + more;
  }
  return total;
}
