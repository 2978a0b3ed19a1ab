import type { Json } from "../json/json.js";
import type { Decision } from "../session/pending.js";
import { NonokaError } from "./nonoka-error.js";

/** The decision that stands for a pending call. */
export interface Decided {
  pendingId: string;
  /** `expire`: nobody answered by the deadline. */
  decision: Decision["type"] | "expire";
  /** The `decidedBy` of whoever made it. */
  by?: string | undefined;
  /** In milliseconds since 1970. */
  at: number;
  /** What an approver changed the arguments to. */
  args?: Json | undefined;
}

const WORDS: Record<Decision["type"], string> = {
  approve: "approved",
  reject: "rejected",
  result: "given a result",
  retry: "told to run again",
};

/**
 * Thrown to whoever answers a pending call too late, even if they would have decided the same.
 *
 * @example
 * ```ts
 * try {
 *   await runner.resume(agent, sessionId, { decisions: { [pendingId]: { type: "approve" } }, decidedBy: "Mo" });
 * } catch (error) {
 *   if (!(error instanceof DecisionConflictError)) throw error;
 *   console.log(`${error.decided.by} was first.`);
 * }
 * ```
 */
export class DecisionConflictError extends NonokaError {
  protected static override readonly code = "decision_conflict";
  override readonly name: string = "DecisionConflictError";
  readonly decided: Decided;

  constructor(decided: Decided) {
    super(DecisionConflictError.code, describe(decided));
    this.decided = decided;
  }
}

function describe({ pendingId, decision, by, args }: Decided): string {
  if (decision === "expire") return `"${pendingId}" has expired, and can no longer be answered.`;
  const how = `${WORDS[decision]}${args === undefined ? "" : ", with other arguments,"}`;
  return `"${pendingId}" has already been ${how} by ${by ?? "someone who gave no name"}. The first decision stands.`;
}
