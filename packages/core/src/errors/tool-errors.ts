import type { Effect } from "../session/call.js";
import type { CallStatus } from "../session/records.js";
import { NonokaError } from "./nonoka-error.js";

/**
 * Thrown by a tool to say that nothing happened and that trying again may work. The call is retried.
 *
 * @example
 * ```ts
 * throw new TransientError("The bank is busy.", { retryAfterMs: 2000 });
 * ```
 */
export class TransientError extends NonokaError {
  protected static override readonly code = "transient";
  override readonly name: string = "TransientError";
  readonly retryAfterMs: number | undefined;

  constructor(message: string, options?: ErrorOptions & { retryAfterMs?: number }) {
    super(TransientError.code, message, options);
    this.retryAfterMs = options?.retryAfterMs;
  }
}

/**
 * Thrown by a tool to say that nothing happened and that trying again is no use. The model is told why.
 *
 * @example
 * ```ts
 * throw new RefusedError("There is no order 7.");
 * ```
 */
export class RefusedError extends NonokaError {
  protected static override readonly code = "refused";
  override readonly name: string = "RefusedError";

  constructor(message: string, options?: ErrorOptions) {
    super(RefusedError.code, message, options);
  }
}

/**
 * Thrown by a tool that cannot tell whether its effect happened. The call is then in doubt.
 *
 * @example
 * ```ts
 * throw new OutcomeUnknownError("The connection dropped before the bank answered.");
 * ```
 */
export class OutcomeUnknownError extends NonokaError {
  protected static override readonly code = "outcome_unknown";
  override readonly name: string = "OutcomeUnknownError";

  constructor(message: string, options?: ErrorOptions) {
    super(OutcomeUnknownError.code, message, options);
  }
}

/**
 * Thrown by a tool to stop everything. The run fails with the reason `safety`, and no later call starts.
 *
 * @example
 * ```ts
 * throw new SafetyError("This account is frozen.");
 * ```
 */
export class SafetyError extends NonokaError {
  protected static override readonly code = "safety";
  override readonly name: string = "SafetyError";

  constructor(message: string, options?: ErrorOptions) {
    super(SafetyError.code, message, options);
  }
}

/**
 * Thrown to the code that made a call, by `callTool` or a workflow's `w`, when the call did not succeed.
 *
 * @example
 * ```ts
 * try {
 *   await w.call("refund", refund, { orderId: "7", cents: 6400 });
 * } catch (error) {
 *   if (!(error instanceof CallFailedError && error.status === "rejected")) throw error;
 *   await w.call("say no", sendEmail, { text: "We cannot refund this order." });
 * }
 * ```
 */
export class CallFailedError extends NonokaError {
  protected static override readonly code = "tool_failed";
  override readonly name: string = "CallFailedError";
  /** `rejected`: by a person, a hook, or the expiry of its approval. */
  readonly status: Exclude<CallStatus, "ok">;
  /** What the outside world may have seen of it. */
  readonly effect: Effect;
  /** Nobody answered it in time. */
  readonly expired: boolean;
  /** Its key in a workflow. */
  readonly step: string | undefined;

  constructor(message: string, facts: Partial<Pick<CallFailedError, "status" | "effect" | "expired" | "step">> = {}) {
    super(CallFailedError.code, message);
    this.status = facts.status ?? "error";
    this.effect = facts.effect ?? "none";
    this.expired = facts.expired ?? false;
    this.step = facts.step;
  }
}
