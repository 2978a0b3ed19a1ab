import type { TokenUsage } from "@nonoka/core";
import type * as GenaiPrices from "@pydantic/genai-prices";
import { loadPrices } from "../../load-prices.cjs";

export interface BundledModel {
  contextWindow: number | undefined;
  costUsd(usage: TokenUsage): number | undefined;
}

/** In dollars, for one web search where the data has no price. The library would count that search as free. */
const USUAL_SEARCH_PRICE = 0.01;

/** By its exact id. The library alone would take a provider named `openai-local` for OpenAI. */
export function bundledProvider(id: string): GenaiPrices.Provider | undefined {
  const provider = loadPrices().findProvider({ providerId: id });
  return provider?.id === id ? provider : undefined;
}

export function bundledModel(providerId: string, model: string): BundledModel | undefined {
  const { calcPrice } = loadPrices();
  const found = bundledProvider(providerId) && calcPrice({}, model, { providerId });
  if (!found) return undefined;
  return {
    contextWindow: found.model.context_window,
    costUsd(usage) {
      const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWrite1hTokens = 0, webSearches = 0 } = usage;
      // The library throws if a server's counts do not add up. The reply still needs a price, so totals are raised to
      // fit their parts.
      const cacheWriteTokens = Math.max(usage.cacheWriteTokens ?? 0, cacheWrite1hTokens);
      const counts = {
        input_tokens: Math.max(inputTokens, cacheReadTokens + cacheWriteTokens),
        output_tokens: outputTokens,
        cache_read_tokens: cacheReadTokens,
        cache_write_tokens: cacheWriteTokens,
        cache_write_1h_tokens: cacheWrite1hTokens,
        web_searches: webSearches,
      };
      const priced = calcPrice(counts, model, { providerId });
      if (!priced) return undefined;
      return priced.total_price + ("web_searches_kcount" in priced.model_price ? 0 : webSearches * USUAL_SEARCH_PRICE);
    },
  };
}
