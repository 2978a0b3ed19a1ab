import { own } from "../json/json.js";
import type { TokenUsage } from "./usage.js";

/**
 * Facts about models, by `provider/model`. Both methods answer `undefined` for a model they do not know.
 *
 * @example
 * ```ts
 * const flatRate: ModelCatalog = {
 *   costUsd: (_model, { inputTokens, outputTokens }) => (inputTokens + outputTokens) / 1e6,
 *   contextWindow: () => 32_768,
 * };
 * new Runner({ checkpoint: memoryStore(), prices: flatRate });
 * ```
 */
export interface ModelCatalog {
  costUsd(model: string, usage: TokenUsage): number | undefined;
  contextWindow(model: string): number | undefined;
}

/** US dollars per million tokens. Cached tokens cost as much as other input unless they have a price. */
export interface ModelPrice {
  input: number;
  output: number;
  cacheRead?: number | undefined;
  cacheWrite?: number | undefined;
  /** For writes that are kept for an hour. By default twice `input`, as at Anthropic. */
  cacheWrite1h?: number | undefined;
  /** Dollars for one web search that the vendor runs. 0.01 by default, as at OpenAI and Anthropic. */
  webSearch?: number | undefined;
  contextWindow?: number | undefined;
}

/**
 * Prices by `provider/model`, for a Runner's `prices`.
 *
 * @example
 * ```ts
 * const prices: PriceTable = { "local/qwen3": { input: 0.1, output: 0.4, contextWindow: 32_768 } };
 * ```
 */
export type PriceTable = Readonly<Record<string, ModelPrice>>;

export function catalogOf(table: PriceTable): ModelCatalog {
  return {
    contextWindow: (model) => own(table, model)?.contextWindow,
    costUsd(model, usage) {
      const price = own(table, model);
      return price && costOf(usage, price);
    },
  };
}

function costOf(usage: TokenUsage, price: ModelPrice): number {
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0, cacheWrite1hTokens = 0 } = usage;
  const { input, output, cacheRead = input, cacheWrite = input, cacheWrite1h = 2 * input, webSearch = 0.01 } = price;
  const perMillion =
    (inputTokens - cacheReadTokens - cacheWriteTokens) * input +
    cacheReadTokens * cacheRead +
    (cacheWriteTokens - cacheWrite1hTokens) * cacheWrite +
    cacheWrite1hTokens * cacheWrite1h +
    outputTokens * output;
  return perMillion / 1e6 + (usage.webSearches ?? 0) * webSearch;
}
