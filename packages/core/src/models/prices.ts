import { NonokaError } from "../errors/nonoka-error.js";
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
  for (const [model, price] of Object.entries(table)) {
    const fault = findPriceFault(model, price);
    if (fault) throw new NonokaError("invalid_argument", `The price of "${model}" ${fault}.`);
  }
  return {
    contextWindow: (model) => own(table, model)?.contextWindow,
    costUsd(model, usage) {
      const price = own(table, model);
      return price?.input === undefined ? undefined : costOf(usage, price);
    },
  };
}

/** A price that is not a number would switch `maxCostUsd` off. */
export function findPriceFault(model: string, price: Partial<ModelPrice>): string | undefined {
  if (!model.includes("/")) return `must name a provider too, as in "openai/${model}"`;
  const fields = ["input", "output", "cacheRead", "cacheWrite", "cacheWrite1h", "webSearch", "contextWindow"];
  const given = Object.entries(price ?? {}).filter(([, value]) => value !== undefined);
  for (const [field, value] of given) {
    if (!fields.includes(field)) return `has no field "${field}". Fields: ${fields.join(", ")}`;
    if (!(Number.isFinite(value) && value >= 0)) return `needs a number of at least 0 for ${field}`;
  }
  const names = given.map(([field]) => field);
  const isWhole = names.join() === "contextWindow" || (names.includes("input") && names.includes("output"));
  return isWhole ? undefined : "needs both an input and an output price, or a contextWindow alone";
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
