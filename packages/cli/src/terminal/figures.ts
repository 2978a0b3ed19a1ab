import type { Usage } from "@nonoka/core";

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en-US")} ${noun}${amount === 1 ? "" : "s"}`;
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)}ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)}s`;
  if (ms < 3_600_000) return `${Math.floor(ms / 60_000)}m`;
  return ms < 172_800_000 ? `${Math.floor(ms / 3_600_000)}h` : `${Math.floor(ms / 86_400_000)}d`;
}

/** A time in UTC, and how far off it is if it is yet to come. */
export function moment(time: number): string {
  const left = time - Date.now();
  return new Date(time).toISOString().replace(/\.\d+Z$/, "Z") + (left > 0 ? ` (in ${timeLeft(left)})` : "");
}

/** Up to the next minute, so that a wait of three days does not at once read as two. */
export function timeLeft(ms: number): string {
  return duration(ms < 60_000 ? ms : Math.ceil(ms / 60_000) * 60_000);
}

export function dollars(amount: number): string {
  return amount > 0 && amount < 0.0001 ? "<$0.0001" : `$${amount.toFixed(amount < 1 ? 4 : 2)}`;
}

export function tokens({ inputTokens, outputTokens }: { inputTokens: number; outputTokens: number }): string {
  return `${inputTokens.toLocaleString("en-US")} in, ${outputTokens.toLocaleString("en-US")} out`;
}

/** What was not reported, or has no price, is unknown and never zero. */
export function cost({ modelCalls, costUsd, unknownCalls, unpricedCalls }: Usage): string {
  if (costUsd === null) return modelCalls === 0 ? "$0" : "unknown";
  return `${unknownCalls + unpricedCalls > 0 ? "at least " : ""}${dollars(costUsd)}`;
}

export function usageLine(usage: Usage): string {
  const { modelCalls, unknownCalls, cacheReadTokens } = usage;
  if (modelCalls === 0) return "no model calls";
  const cached = cacheReadTokens > 0 ? ` (${cacheReadTokens.toLocaleString("en-US")} from cache)` : "";
  const used =
    unknownCalls === modelCalls ? "unknown" : `${unknownCalls > 0 ? "at least " : ""}${tokens(usage)}${cached}`;
  return `${count(modelCalls, "model call")} · tokens ${used} · cost ${cost(usage)}`;
}
