import { HttpError } from "../http/errors.js";

export interface Limits {
  /** 10 MiB by default. */
  bodyBytes: number;
  /** For each owner. 6,000 by default. */
  requestsPerMinute: number;
  /** Event streams, chats and requests that wait for a result. 100 by default. */
  streamsPerOwner: number;
  /** The same, for all owners together. 2,000 by default. */
  streams: number;
}

const WINDOW_MS = 60_000;
const MAX_COUNTED_OWNERS = 100_000;

/** Counts each owner's requests and open streams, in this process. Operators count as one owner. */
export class Limiter {
  readonly limits: Limits;
  #requests = new Map<string | undefined, number>();
  #windowEnd = 0;
  readonly #streams = new Map<string | undefined, number>();
  #allStreams = 0;

  constructor(limits: Partial<Limits> = {}) {
    const { bodyBytes = 10 * 1024 * 1024, requestsPerMinute = 6000, streamsPerOwner = 100, streams = 2000 } = limits;
    this.limits = { bodyBytes, requestsPerMinute, streamsPerOwner, streams };
  }

  countRequest(owner: string | undefined): void {
    const now = Date.now();
    // A crowd ends the window early, which bounds memory and locks nobody out.
    if (now >= this.#windowEnd || this.#requests.size > MAX_COUNTED_OWNERS) {
      this.#requests = new Map();
      this.#windowEnd = now + WINDOW_MS;
    }
    const count = (this.#requests.get(owner) ?? 0) + 1;
    this.#requests.set(owner, count);
    if (count <= this.limits.requestsPerMinute) return;
    const seconds = Math.ceil((this.#windowEnd - now) / 1000);
    const message = `The limit is ${this.limits.requestsPerMinute} requests a minute. Try again in ${seconds} s.`;
    throw new HttpError("rate_limited", message, { headers: { "retry-after": String(seconds) } });
  }

  /** Holds one of the owner's streams until `ended` aborts. */
  holdStream(owner: string | undefined, ended: AbortSignal): void {
    if (ended.aborted) return;
    const { streams, streamsPerOwner } = this.limits;
    if ((this.#streams.get(owner) ?? 0) >= streamsPerOwner || this.#allStreams >= streams) {
      const message = `Too many streams are open: the limit is ${streamsPerOwner} for a caller, and ${streams} in all. Close one.`;
      throw new HttpError("too_many_streams", message, { headers: { "retry-after": "1" } });
    }
    this.#addStreams(owner, 1);
    ended.addEventListener("abort", () => this.#addStreams(owner, -1));
  }

  #addStreams(owner: string | undefined, change: number): void {
    const count = (this.#streams.get(owner) ?? 0) + change;
    this.#allStreams += change;
    if (count > 0) this.#streams.set(owner, count);
    else this.#streams.delete(owner);
  }
}
