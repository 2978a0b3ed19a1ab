import { HttpError } from "../http/errors.js";
import { Rate } from "./rate.js";

export interface Limits {
  /** 10 MiB by default. */
  bodyBytes: number;
  /** For each owner. 6,000 by default. */
  requestsPerMinute: number;
  /** Requests that fail auth, for each address or, with no `addressOf`, in all. 600 by default. */
  failedAuthPerMinute: number;
  /** Event streams, chats and requests that wait for a result. 100 by default. */
  streamsPerOwner: number;
  /** The same, for all owners together. 2,000 by default. */
  streams: number;
}

/** Counts requests and open streams, in this process. Operators count as one owner. */
export class Limiter {
  readonly bodyBytes: number;
  /** By owner. */
  readonly requests: Rate;
  /** By address. */
  readonly failedAuth: Rate;
  readonly #limits: Pick<Limits, "streams" | "streamsPerOwner">;
  readonly #streams = new Map<string | undefined, number>();
  #allStreams = 0;

  constructor(limits: Partial<Limits> = {}) {
    const { bodyBytes = 10 * 1024 * 1024, streamsPerOwner = 100, streams = 2000 } = limits;
    this.bodyBytes = bodyBytes;
    this.requests = new Rate(limits.requestsPerMinute ?? 6000, "requests");
    this.failedAuth = new Rate(limits.failedAuthPerMinute ?? 600, "requests with no valid credentials");
    this.#limits = { streamsPerOwner, streams };
  }

  /** Holds one of the owner's streams until `ended` aborts. */
  holdStream(owner: string | undefined, ended: AbortSignal): void {
    if (ended.aborted) return;
    const { streams, streamsPerOwner } = this.#limits;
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
