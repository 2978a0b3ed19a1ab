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
  /** The runs that one customer has under way in this process. 100 by default. */
  runsPerOwner: number;
}

/** Counts requests, runs and open streams, in this process. Operators count as one caller. */
export class Limiter {
  readonly bodyBytes: number;
  /** By caller. */
  readonly requests: Rate;
  /** By address. */
  readonly failedAuth: Rate;
  readonly #limits: Pick<Limits, "streams" | "streamsPerOwner" | "runsPerOwner">;
  readonly #streams = new Map<string, number>();
  readonly #runs = new Map<string, number>();
  /** The last read that each caller has queued. */
  readonly #reads = new Map<string, Promise<unknown>>();
  #allStreams = 0;

  constructor(limits: Partial<Limits> = {}) {
    const { bodyBytes = 10 * 1024 * 1024, streamsPerOwner = 100, streams = 2000, runsPerOwner = 100 } = limits;
    this.bodyBytes = bodyBytes;
    this.requests = new Rate(limits.requestsPerMinute ?? 6000, "requests");
    this.failedAuth = new Rate(limits.failedAuthPerMinute ?? 600, "requests with no valid credentials");
    this.#limits = { streamsPerOwner, streams, runsPerOwner };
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

  /** Counts one of a customer's runs, until the function that this returns is called. */
  holdRun(key: string): () => void {
    const { runsPerOwner } = this.#limits;
    if ((this.#runs.get(key) ?? 0) >= runsPerOwner) {
      const message = `Too many runs are under way: the limit is ${runsPerOwner} for a customer. Wait for one, or cancel it.`;
      throw new HttpError("too_many_runs", message, { headers: { "retry-after": "1" } });
    }
    addTo(this.#runs, key, 1);
    return () => addTo(this.#runs, key, -1);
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
    this.#allStreams += change;
    addTo(this.#streams, key, change);
  }
}

function addTo(counts: Map<string, number>, key: string, change: number): void {
  const count = (counts.get(key) ?? 0) + change;
  if (count > 0) counts.set(key, count);
  else counts.delete(key);
}
