import { NonokaError } from "../errors/nonoka-error.js";
import type { TokenUsage } from "./usage.js";

/**
 * `rate_limit`, `server`, `network` and `bad_reply` are retried. `network` covers broken and stalled streams.
 * `bad_reply` is the model's own mistake, such as a call that the server could not parse.
 */
export type ModelErrorKind =
  | "invalid_request"
  | "context_overflow"
  | "auth"
  | "quota"
  | "rate_limit"
  | "server"
  | "network"
  | "bad_reply"
  | "unknown";

export interface ModelErrorOptions extends ErrorOptions {
  /** The HTTP status of a request that was turned away, and so cost nothing. */
  status?: number | undefined;
  retryAfterMs?: number | undefined;
  /** What the failed attempt is known to have used. */
  usage?: TokenUsage | undefined;
  /** The parameters that the refusal names, and that the provider would leave out if `request.omit` listed them. */
  parameters?: readonly string[] | undefined;
}

/**
 * How a provider reports a failed attempt. Its `kind` decides whether it is retried. Keep API keys out of the message.
 *
 * @example
 * ```ts
 * throw new ModelError("rate_limit", "Too many requests.", { status: 429, retryAfterMs: 2000 });
 * ```
 */
export class ModelError extends NonokaError {
  protected static override readonly code = "model_error";
  override readonly name: string = "ModelError";
  readonly kind: ModelErrorKind;
  readonly status: number | undefined;
  readonly retryAfterMs: number | undefined;
  readonly usage: TokenUsage | undefined;
  readonly parameters: readonly string[] | undefined;

  constructor(kind: ModelErrorKind, message: string, options: ModelErrorOptions = {}) {
    super(ModelError.code, message, options);
    this.kind = kind;
    this.status = options.status;
    this.retryAfterMs = options.retryAfterMs;
    this.usage = options.usage;
    this.parameters = options.parameters;
  }
}
