/** Stable codes that programs can match. Other packages add their own, such as `invalid_config`. */
export type ErrorCode =
  | "invalid_argument"
  | "invalid_agent"
  | "invalid_tool"
  | "invalid_plan"
  | "invalid_workflow"
  | "invalid_schedule"
  | "invalid_event"
  | "invalid_input"
  | "inbox_full"
  | "code_changed"
  | "duplicate_tool"
  | "missing_variable"
  | "unknown_provider"
  | "unpriced_model"
  | "agent_mismatch"
  | "agent_not_found"
  | "output_changed"
  | "session_not_found"
  | "session_deleted"
  | "session_busy"
  | "session_unfinished"
  | "fork_incomplete"
  | "media_not_found"
  | "crash_loop"
  | "forbidden"
  | "request_conflict"
  | "unknown_pending"
  | "invalid_decision"
  | "invalid_receipt"
  | "decision_conflict"
  | "tool_missing"
  | "tool_failed"
  | "transient"
  | "refused"
  | "outcome_unknown"
  | "safety"
  | "model_error"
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

/**
 * Thrown for misuse, or when a store cannot be used. Its `code` is stable. A run that fails does not throw: its result
 * says so.
 *
 * @example
 * ```ts
 * try {
 *   await runner.runReact(agent, "Any news?", { sessionId });
 * } catch (error) {
 *   if (!(error instanceof NonokaError && error.code === "session_busy")) throw error;
 *   await runner.send(agent, sessionId, "Any news?");
 * }
 * ```
 */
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

/** The fields in which clients say what went wrong, and those under which they nest them. */
const TELLING = /^(name|status(Code|Text)?|code|type|errors?|reason|title|details?|field)$|(message|description|msg)$/i;
const NESTING = /^(errors?|cause|response|body|data|details?|message)$/;
const MAX_ITEMS = 5;
const MAX_NESTING = 4;

/** The text of anything thrown. Never throws itself. */
export function messageOf(error: unknown): string {
  try {
    if (error instanceof Error) return error.message || error.name;
    if (typeof error !== "object" || error === null) return String(error);
    const told = tellingFields(error, 0);
    return told
      ? JSON.stringify(told)
      : `an object with no message (keys: ${Object.keys(error).slice(0, 10).join(", ")})`;
  } catch {
    return "an error that cannot be shown";
  }
}

/** Never the whole object: what a client rejects with often holds its request, with the credentials. */
function tellingFields(value: unknown, depth: number, key = "error"): unknown {
  if (typeof value === "string" || typeof value === "number") return TELLING.test(key) ? value : undefined;
  if (typeof value !== "object" || value === null || depth > MAX_NESTING || !NESTING.test(key)) return undefined;
  if (Array.isArray(value)) {
    const items = value.slice(0, MAX_ITEMS).flatMap((item) => tellingFields(item, depth + 1, key) ?? []);
    return items.length > 0 ? items : undefined;
  }
  // An Error's message is not among its keys.
  const entries = [...new Set([...Object.keys(value), "message"])]
    .map((name) => [name, tellingFields(Reflect.get(value, name), depth + 1, name)])
    .filter(([, kept]) => kept !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
