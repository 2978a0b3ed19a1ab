import type { TokenUsage } from "@nonoka/core";

type Count = number | null | undefined;

export interface ReportedUsage {
  input: Count;
  output: Count;
  total: Count;
  inputDetails: { cached_tokens?: Count; cache_write_tokens?: Count } | null | undefined;
  outputDetails: { reasoning_tokens?: Count } | null | undefined;
  webSearches: Count;
}

export function tokenUsage({
  input,
  output,
  total,
  inputDetails,
  outputDetails,
  webSearches,
}: ReportedUsage): TokenUsage | undefined {
  // Some servers fill in zeros when they have not counted.
  if (typeof input !== "number" || typeof output !== "number" || input + output === 0) return undefined;
  // Some count reasoning only in the total.
  const uncounted = Math.max(0, (total ?? 0) - input - output);
  return {
    inputTokens: input,
    outputTokens: output + uncounted,
    cacheReadTokens: inputDetails?.cached_tokens ?? undefined,
    cacheWriteTokens: inputDetails?.cache_write_tokens ?? undefined,
    reasoningTokens: outputDetails?.reasoning_tokens ?? (uncounted || undefined),
    ...(webSearches ? { webSearches } : {}),
  };
}
