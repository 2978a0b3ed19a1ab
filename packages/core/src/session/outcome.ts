export type Paradigm = "react" | "plan" | "reflective" | "workflow";

/** A model has a conversation in it, as it has not in a plan or a workflow. */
export function hasConversation(paradigm: Paradigm | undefined): boolean {
  return paradigm === "react" || paradigm === "reflective";
}

/** `paused`: it needs a person or a host. `waiting`: it needs only time or an event. Neither holds a process. */
export type RunStatus = "running" | "paused" | "waiting" | "completed" | "failed" | "cancelled";

export function hasEnded(status: RunStatus): status is "completed" | "failed" | "cancelled" {
  return status !== "running" && status !== "paused" && status !== "waiting";
}

export type TerminationReason =
  | "cancelled"
  | "superseded"
  /** A scheduled time came while the last run was unfinished. */
  | "skipped"
  | "max_turns"
  | "max_steps"
  | "max_handoffs"
  | "max_total_tokens"
  | "max_cost"
  | "wall_timeout"
  | "model_timeout"
  | "context_overflow"
  | "model_error"
  | "refused"
  | "output_truncated"
  | "invalid_output"
  | "safety"
  | "loop_detected"
  | "extension_rejected"
  | "completion_contract_unmet"
  | "reflection_exhausted"
  | "step_failed"
  /** Code broke a rule that it must keep to be replayed, such as with a duplicate key, or no longer fits its journal. */
  | "invalid_workflow"
  | "crash_loop"
  /** The program's own code threw: a workflow, a system prompt, an extension, middleware or a context strategy. */
  | "error";

export interface Termination {
  reason: TerminationReason;
  message: string;
  /** For `step_failed`, which. */
  step?: string;
}
