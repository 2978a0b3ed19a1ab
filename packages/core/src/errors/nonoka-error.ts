/** Stable codes that programs can match. Other packages add their own, such as `invalid_config`. */
export type ErrorCode =
  | "invalid_argument"
  | "invalid_agent"
  | "invalid_tool"
  | "invalid_plan"
  | "duplicate_tool"
  | "missing_variable"
  | "unknown_provider"
  | "unpriced_model"
  | "agent_mismatch"
  | "output_changed"
  | "session_not_found"
  | "session_deleted"
  | "session_busy"
  | "session_unfinished"
  | "request_conflict"
  | "unknown_pending"
  | "invalid_decision"
  | "invalid_receipt"
  | "decision_conflict"
  | "tool_missing"
  | "tool_failed"
  | "lease_lost"
  | "runner_closed"
  | "run_suspended"
  | "format_too_new"
  | "store_unavailable"
  | "store_corrupt"
  | "store_read_only"
  | "store_full"
  | "store_not_durable"
  | (string & {});

const LINEAGE = Symbol.for("nonoka.error");

/** Misuse, or a store that cannot be used. How a run ends is a value, never one of these. */
export class NonokaError extends Error {
  /** Set by subclasses that stand for one code. */
  protected static readonly code: ErrorCode | undefined;
  override readonly name: string = "NonokaError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    Object.defineProperty(this, LINEAGE, { value: true });
  }

  /** Matches by brand: a `SafetyError` from a second installed copy of core must still stop the run. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    if (!(value instanceof Error)) return false;
    // biome-ignore lint/complexity/noThisInStatic: `this` is the subclass on the right of `instanceof`
    const [self, code] = [this, this.code];
    if (self !== NonokaError && !Object.hasOwn(self, "code"))
      return Function.prototype[Symbol.hasInstance].call(self, value);
    return LINEAGE in value && (code === undefined || Reflect.get(value, "code") === code);
  }
}

/** The text of anything thrown. Never throws itself. */
export function messageOf(error: unknown): string {
  try {
    if (error instanceof Error) return error.message || error.name;
    return typeof error === "object" ? JSON.stringify(error) : String(error);
  } catch {
    return "an error that cannot be shown";
  }
}
