import { HttpError } from "../http/errors.js";
import { Rate } from "./rate.js";

export interface Limits {
  /** 10 MiB by default. */
  bodyBytes: number;
  /** For each caller. 6,000 by default. */
  requestsPerMinute: number;
  /** Requests that fail auth, for each address or, with no `addressOf`, in all. 600 by default. */
  failedAuthPerMinute: number;
  /** Event streams, chats and requests that wait for a result. 100 by default. */
  streamsPerOwner: number;
  /** The same, for all callers together. 2,000 by default. */
  streams: number;
}

/** Counts requests and open streams, in this process. Operators count as one caller. */
export class Limiter {
  readonly bodyBytes: number;
  /** By caller. */
  readonly requests: Rate;
  /** By address. */
  readonly failedAuth: Rate;
  readonly #limits: Pick<Limits, "streams" | "streamsPerOwner">;
  readonly #streams = new Map<string, number>();
  /** The last read that each caller has queued. */
  readonly #reads = new Map<string, Promise<unknown>>();
  #allStreams = 0;

  constructor(limits: Partial<Limits> = {}) {
    const { bodyBytes = 10 * 1024 * 1024, streamsPerOwner = 100, streams = 2000 } = limits;
    this.bodyBytes = bodyBytes;
    this.requests = new Rate(limits.requestsPerMinute ?? 6000, "requests");
    this.failedAuth = new Rate(limits.failedAuthPerMinute ?? 600, "requests with no valid credentials");
    this.#limits = { streamsPerOwner, streams };
  }

  /** Holds one of the caller's streams until `ended` aborts. */
  holdStream(key: string, ended: AbortSignal): void {
    if (ended.aborted) return;
    const { streams, streamsPerOwner } = this.#limits;
    if ((this.#streams.get(key) ?? 0) >= streamsPerOwner || this.#allStreams >= streams) {
      const message = `Too many streams are open: the limit is ${streamsPerOwner} for a caller, and ${streams} in all. Close one.`;
      throw new HttpError("too_many_streams", message, { headers: { "retry-after": "1" } });
    }
    this.#addStreams(key, 1);
    ended.addEventListener("abort", () => this.#addStreams(key, -1));
  }

  /** Runs a caller's reads of whole pages one after another, so that asking for many at once takes no more memory. */
  inTurn<T>(key: string, read: () => Promise<T>): Promise<T> {
    const result = (this.#reads.get(key) ?? Promise.resolve()).then(read);
    const forget = (): unknown => this.#reads.get(key) === done && this.#reads.delete(key);
    const done: Promise<unknown> = result.then(forget, forget);
    this.#reads.set(key, done);
    return result;
  }

  #addStreams(key: string, change: number): void {
    const count = (this.#streams.get(key) ?? 0) + change;
    this.#allStreams += change;
    if (count > 0) this.#streams.set(key, count);
    else this.#streams.delete(key);
  }
}
