import { OutcomeUnknownError, RefusedError, SafetyError, TransientError } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import { Stop } from "../control/stop.js";

/** How one attempt ended. */
export type Outcome =
  /** `despite`: middleware gave the value in place of this error. */
  { kind: "returned"; value: unknown; despite?: Setback } | Setback | { kind: "stopped"; stop: Stop };

export interface Setback {
  kind: /** Nothing happened, and another attempt may work. */
    | "transient"
    /** Nothing happened, and another attempt is no use. */
    | "refused"
    /** The tool threw, perhaps after its effect. */
    | "threw"
    /** A timeout, a crash, or an `OutcomeUnknownError`. */
    | "unknown"
    /** The tool had to stop, because a call that it made waits. */
    | "held";
  reason: string;
  /** What was thrown. */
  error?: unknown;
  /** The process that made the attempt, if the attempt did not end by itself and so may still land. */
  inFlight?: string | undefined;
}

/** `thrower`: only an error from the tool itself can have come after an effect. */
export function outcomeOfError(error: unknown, thrower: "tool" | "other"): Outcome {
  if (error instanceof Stop) return { kind: "stopped", stop: error };
  const reason = messageOf(error);
  if (error instanceof TransientError) return { kind: "transient", reason, error };
  if (error instanceof OutcomeUnknownError) return { kind: "unknown", reason, error };
  return { kind: thrower === "tool" && !(error instanceof RefusedError) ? "threw" : "refused", reason, error };
}

/** It threw a `SafetyError`, which ends the run whatever else is going on. */
export function isUnsafe(outcome: Outcome): boolean {
  return "error" in outcome && outcome.error instanceof SafetyError;
}
