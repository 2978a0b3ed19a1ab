import { own } from "../json/json.js";
import type { TokenUsage } from "./usage.js";

/** Facts about models, by `provider/model`. Both methods answer `undefined` for a model they do not know. */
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
  contextWindow?: number | undefined;
}

export type PriceTable = Readonly<Record<string, ModelPrice>>;

export function catalogOf(table: PriceTable): ModelCatalog {
  return {
    contextWindow: (model) => own(table, model)?.contextWindow,
    costUsd(model, { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 }) {
      const price = own(table, model);
      if (!price) return undefined;
      const { input, output, cacheRead = input, cacheWrite = input } = price;
      const uncached = inputTokens - cacheReadTokens - cacheWriteTokens;
      return (
        (uncached * input + cacheReadTokens * cacheRead + cacheWriteTokens * cacheWrite + outputTokens * output) / 1e6
      );
    },
  };
}
