import { NonokaError, SafetyError, type Termination, type TerminationReason } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";

export type StopCause =
  | { kind: "pause" | "cancel" | "suspend" }
  /** One attempt at a tool or a model has run out of time. */
  | { kind: "timeout" }
  /** `shared`: it ends the root's run, even when it arises in a sub-agent. `final`: the run cannot be resumed. */
  | { kind: "fail"; termination: Termination; shared: boolean; final?: true }
  | { kind: "lost"; error: NonokaError };

/** Unwinds the loop. It never reaches the caller: it becomes the run's result. */
export class Stop extends Error {
  override readonly name = "AbortError";
  readonly why: StopCause;

  constructor(why: StopCause) {
    super(describe(why));
    this.why = why;
  }

  /** Why the run fails, if it does. */
  get reason(): TerminationReason | undefined {
    return this.why.kind === "fail" ? this.why.termination.reason : undefined;
  }

  static fail(reason: TerminationReason, message: string, shared = reason === "safety"): Stop {
    return new Stop({ kind: "fail", termination: { reason, message }, shared });
  }

  static stepFailed(step: string, why: string): Stop {
    return new Stop({
      kind: "fail",
      termination: { reason: "step_failed", message: `Step "${step}" failed: ${why}`, step },
      shared: false,
    });
  }

  /** What anything thrown inside a run means for it. */
  static from(error: unknown): Stop {
    if (error instanceof Stop) return error;
    // A read has outlasted its retries. That is no failure of the run, which is left to be taken up again.
    if (error instanceof NonokaError && error.code === "store_unavailable") return new Stop({ kind: "lost", error });
    return Stop.fail(error instanceof SafetyError ? "safety" : "error", messageOf(error));
  }
}

function describe(why: StopCause): string {
  if (why.kind === "fail") return why.termination.message;
  if (why.kind === "lost") return why.error.message;
  return {
    pause: "The run is pausing.",
    cancel: "The run was cancelled.",
    suspend: "The run is being suspended.",
    timeout: "The call timed out.",
  }[why.kind];
}
