import type { Usage } from "@nonoka/core";

const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["min", 60_000],
  ["s", 1000],
] as const;

export function duration(ms: number): string {
  const [unit, size] = UNITS.find(([, size]) => ms >= size) ?? ["ms", 1];
  return `${Number((ms / size).toFixed(ms < 10 * size && size > 1 ? 1 : 0))} ${unit}`;
}

export function ago(at: number): string {
  const ms = Date.now() - at;
  return ms < 60_000 ? "just now" : `${duration(ms).replace(/\.\d/, "")} ago`;
}

export function due(at: number): string {
  const ms = at - Date.now();
  return ms > 0 ? `due in ${duration(ms)}` : "due now";
}

export function moment(at: number): string {
  return new Date(at).toLocaleString();
}

export function count(value: number): string {
  return value.toLocaleString("en");
}

export function dollars(value: number): string {
  if (value > 0 && value < 0.0001) return "<$0.0001";
  const digits = value > 0 && value < 1 ? 4 : 2;
  return `$${value.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits })}`;
}

/** What is unknown never reads as nothing spent. */
export function cost({ costUsd, modelCalls, unknownCalls, unpricedCalls }: Usage): string {
  if (costUsd === null) return modelCalls === 0 ? "–" : "unknown";
  return `${unknownCalls + unpricedCalls > 0 ? "≥ " : ""}${dollars(costUsd)}`;
}

export function tokens({ inputTokens, outputTokens, modelCalls, unknownCalls }: Usage): string {
  return modelCalls === 0 ? "–" : `${unknownCalls > 0 ? "≥ " : ""}${count(inputTokens + outputTokens)}`;
}

/** A code such as `max_turns`, as words. */
export function words(code: string): string {
  return code.replaceAll("_", " ");
}
