export interface CircuitBreakerOptions {
  /** Failures in a row that open the circuit. 5 by default. */
  failureThreshold?: number | undefined;
  /** How long it stays open before one trial call. 30,000 by default. */
  cooldownMs?: number | undefined;
}

/** Spares a provider that is down, and lets runs reach their fallback without waiting for it. */
export class CircuitBreaker {
  readonly #threshold: number;
  readonly #cooldownMs: number;
  #failures = 0;
  #nextTrialAt = 0;

  constructor({ failureThreshold = 5, cooldownMs = 30_000 }: CircuitBreakerOptions) {
    this.#threshold = failureThreshold;
    this.#cooldownMs = cooldownMs;
  }

  get isOpen(): boolean {
    return this.#failures >= this.#threshold;
  }

  /** Whether a call may go out. Admitting a trial starts the next cooldown, so there is only ever one. */
  admit(): boolean {
    if (!this.isOpen) return true;
    if (Date.now() < this.#nextTrialAt) return false;
    this.#nextTrialAt = Date.now() + this.#cooldownMs;
    return true;
  }

  record(reachable: boolean): void {
    this.#failures = reachable ? 0 : this.#failures + 1;
    if (this.isOpen) this.#nextTrialAt = Date.now() + this.#cooldownMs;
  }
}
