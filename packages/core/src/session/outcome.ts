export type Paradigm = "react" | "plan" | "reflective";

export type RunStatus = "running" | "paused" | "completed" | "failed" | "cancelled";

export type TerminationReason =
  | "cancelled"
  | "superseded"
  | "max_turns"
  | "max_steps"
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
  | "crash_loop"
  /** The program's own code threw: a system prompt, an extension, middleware or a context strategy. */
  | "error";

export interface Termination {
  reason: TerminationReason;
  message: string;
  /** For `step_failed`, which. */
  step?: string;
}
