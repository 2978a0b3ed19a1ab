/** A message that the server certainly did not act on. Any other failure leaves that open. */
export class NotDelivered extends Error {
  /** The HTTP status, if it was refused with one. */
  readonly status: number | undefined;
  readonly retryAfterMs: number | undefined;

  constructor(message: string, details: { status?: number; retryAfterMs?: number } = {}) {
    super(message);
    this.status = details.status;
    this.retryAfterMs = details.retryAfterMs;
  }
}

export class TimedOut extends Error {
  constructor(ms: number) {
    super(`it was silent for ${ms} ms`);
  }
}

/** The server answered, with a protocol error. */
export class Rejected extends Error {
  readonly code: number;

  constructor(code: number, message: string) {
    super(message);
    this.code = code;
  }
}
