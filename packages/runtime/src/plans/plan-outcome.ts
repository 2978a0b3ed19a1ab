import type { Run } from "@nonoka/core/internal";
import { decodeOutput } from "../dispatch/encoding.js";

/** The results so far and the steps that were skipped, in the plan's order. */
export function planOutcome({ json, steps }: NonNullable<Run["plan"]>): {
  results: Record<string, unknown>;
  skipped: Record<string, string>;
} {
  const results: Record<string, unknown> = {};
  const skipped: Record<string, string> = {};
  for (const { id, onError } of json.steps) {
    const state = steps[id];
    if (state?.status === "ok") results[id] = decodeOutput(state.output);
    if (state?.status === "skipped" || (state?.status === "failed" && onError === "skip")) skipped[id] = state.reason;
  }
  return { results, skipped };
}
