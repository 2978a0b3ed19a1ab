import { RateLimiterMemory, type RateLimiterRes } from "rate-limiter-flexible";
import { HttpError } from "../http/errors.js";

const WINDOW_MS = 60_000;

/** Allows each key so many of something in a minute. */
export class Rate {
  readonly #limit: number;
  readonly #what: string;
  readonly #counts: RateLimiterMemory;

  constructor(limit: number, what: string) {
    this.#limit = limit;
    this.#what = what;
    this.#counts = new RateLimiterMemory({ points: limit, duration: WINDOW_MS / 1000 });
  }

  /** Rejects with `rate_limited` if the key has none left. */
  async check(key: string): Promise<void> {
    const used = await this.#counts.get(key);
    if (used && used.consumedPoints >= this.#limit) await this.#refuse(key, used);
  }

  async spend(key: string): Promise<void> {
    await this.#counts.consume(key).catch((used: RateLimiterRes) => this.#refuse(key, used));
  }

  async #refuse(key: string, { msBeforeNext }: RateLimiterRes): Promise<void> {
    // The library goes by the wall clock, and a step of that must lock nobody out.
    if (msBeforeNext <= 0 || msBeforeNext > WINDOW_MS) return void (await this.#counts.delete(key));
    const seconds = Math.ceil(msBeforeNext / 1000);
    const message = `The limit is ${this.#limit} ${this.#what} a minute. Try again in ${seconds} s.`;
    throw new HttpError("rate_limited", message, { headers: { "retry-after": String(seconds) } });
  }
}
