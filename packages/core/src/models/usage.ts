/** What one model call used, as its provider reported it. */
export interface TokenUsage {
  /** All of the input, cache reads and writes included. */
  inputTokens: number;
  /** All of the output, reasoning included. */
  outputTokens: number;
  cacheReadTokens?: number | undefined;
  cacheWriteTokens?: number | undefined;
  /** Those of the cache writes that are kept for an hour, which cost more. */
  cacheWrite1hTokens?: number | undefined;
  reasoningTokens?: number | undefined;
  /** Searches that the vendor ran, and charges for. */
  webSearches?: number | undefined;
}

/** Totals over a run or a session, with retries, compaction and sub-agents included. */
export interface Usage extends Pick<TokenUsage, "inputTokens" | "outputTokens"> {
  cacheReadTokens: number;
  cacheWriteTokens: number;
  reasoningTokens: number;
  modelCalls: number;
  /** Calls that reported no usage. While this is above 0, the other figures are lower bounds. */
  unknownCalls: number;
  /** The cost of the calls that have a price, or null if none has. */
  costUsd: number | null;
  unpricedCalls: number;
}

/** One model call's entry in the ledger. */
export interface Spend {
  /** `provider/model` */
  model: string;
  ms: number;
  usage?: TokenUsage | undefined;
  costUsd?: number | undefined;
  /** Stands in for unreported usage under a spend limit, which would otherwise never be reached. */
  estimate?: { tokens: number; costUsd: number } | undefined;
}

export function emptyUsage(): Usage {
  return {
    inputTokens: 0,
    outputTokens: 0,
    cacheReadTokens: 0,
    cacheWriteTokens: 0,
    reasoningTokens: 0,
    modelCalls: 0,
    unknownCalls: 0,
    costUsd: null,
    unpricedCalls: 0,
  };
}

export function addSpend(total: Usage, { usage, costUsd }: Spend): void {
  total.modelCalls++;
  if (!usage) {
    total.unknownCalls++;
    return;
  }
  total.inputTokens += usage.inputTokens;
  total.outputTokens += usage.outputTokens;
  total.cacheReadTokens += usage.cacheReadTokens ?? 0;
  total.cacheWriteTokens += usage.cacheWriteTokens ?? 0;
  total.reasoningTokens += usage.reasoningTokens ?? 0;
  if (costUsd === undefined) total.unpricedCalls++;
  else total.costUsd = (total.costUsd ?? 0) + costUsd;
}
