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

/** The server refused our credentials, or there were none to be had. Other credentials would put it right. */
export class Unauthorized extends NotDelivered {
  /** The credentials are in the config, so waiting brings no others. */
  readonly isFixed: boolean;

  constructor(message: string, { status, isFixed = false }: { status?: number; isFixed?: boolean } = {}) {
    super(message, { status });
    this.isFixed = isFixed;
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
