import type { TokenUsage } from "@nonoka/core";
import type { Attributes } from "@opentelemetry/api";

/** `name` is `provider/model`. */
export function modelLabels(name: string): Attributes {
  const slash = name.indexOf("/");
  return {
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": name.slice(0, slash),
    "gen_ai.request.model": name.slice(slash + 1),
  };
}

/** Usage that was not reported is left out, never given as zero. */
export function usageAttributes(usage: TokenUsage | undefined): Attributes {
  return {
    "gen_ai.usage.input_tokens": usage?.inputTokens,
    "gen_ai.usage.output_tokens": usage?.outputTokens,
    "gen_ai.usage.cache_read.input_tokens": usage?.cacheReadTokens || undefined,
    "gen_ai.usage.cache_write.input_tokens": usage?.cacheWriteTokens || undefined,
    "gen_ai.usage.reasoning.output_tokens": usage?.reasoningTokens || undefined,
    "nonoka.usage.web_searches": usage?.webSearches || undefined,
  };
}
