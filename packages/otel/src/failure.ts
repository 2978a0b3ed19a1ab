import { ModelError, NonokaError, type TerminationReason } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";

export interface Failure {
  /** One of few values, so that it can label a metric. */
  type: string;
  message?: string | undefined;
}

/** `stopped`: the run paused or stopped around the work, which is no fault of the work's. */
export type Ending = "ok" | "stopped" | Failure;

const QUOTING: ReadonlySet<string> = new Set<TerminationReason | "tool_failed">([
  "step_failed",
  "tool_failed",
  "refused",
  "invalid_output",
  "extension_rejected",
  "reflection_exhausted",
  "invalid_workflow",
]);

/** Its message quotes a call's arguments or result, or what a model or a judge wrote. */
export function quotesContent({ type }: Failure): boolean {
  return QUOTING.has(type);
}

export function endingOf(error: unknown, run: AbortSignal): Ending {
  // The platform's own AbortError has a code. While the run goes on, that is a request that the work gave up on.
  const isStop = error instanceof Error && error.name === "AbortError" && (run.aborted || !("code" in error));
  return isStop ? "stopped" : failureOf(error);
}

export function failureOf(error: unknown): Failure {
  return { type: typeOf(error), message: messageOf(error) };
}

function typeOf(error: unknown): string {
  if (error instanceof ModelError) return error.kind;
  if (error instanceof NonokaError) return error.code;
  return error instanceof Error ? error.name : "_OTHER";
}
