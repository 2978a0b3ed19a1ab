import { HttpError } from "../http/errors.js";

const WINDOW_MS = 60_000;
const MAX_KEYS = 100_000;

/** Allows each key so many of something in a minute. */
export class Rate {
  readonly #limit: number;
  readonly #what: string;
  readonly #counts = new Map<string | undefined, number>();
  #windowEnd = 0;

  constructor(limit: number, what: string) {
    this.#limit = limit;
    this.#what = what;
  }

  /** Throws `rate_limited` if the key has none left. */
  check(key: string | undefined): void {
    const now = Date.now();
    // A crowd ends the window early, which bounds memory and locks nobody out.
    if (now >= this.#windowEnd || this.#counts.size > MAX_KEYS) {
      this.#counts.clear();
      this.#windowEnd = now + WINDOW_MS;
    }
    if ((this.#counts.get(key) ?? 0) < this.#limit) return;
    const seconds = Math.ceil((this.#windowEnd - now) / 1000);
    const message = `The limit is ${this.#limit} ${this.#what} a minute. Try again in ${seconds} s.`;
    throw new HttpError("rate_limited", message, { headers: { "retry-after": String(seconds) } });
  }

  spend(key: string | undefined): void {
    this.check(key);
    this.#counts.set(key, (this.#counts.get(key) ?? 0) + 1);
  }
}
