import type { RunEvent } from "@nonoka/core";
import { threadOf } from "@nonoka/core/internal";
import { Mailbox } from "../control/mailbox.js";

/** Stands for the records at positions `[from, to)`, which are to be read from the store. */
export interface Gap {
  type: "gap";
  from: number;
  to: number;
}

/** A run's events that a reader has yet to take, in order. Records and live events may each fill `maxSize`. */
export class Backlog {
  readonly #maxSize: number;
  readonly #mailbox = new Mailbox<RunEvent | Gap>();
  #recordsSize = 0;
  #liveSize = 0;
  /** The last item, if it is a gap. */
  #gap: Gap | undefined;
  /** The threads whose reply has lost a delta. The rest would make no sense, and its record has the whole text. */
  readonly #broken = new Set<string>();

  constructor(maxSize: number) {
    this.#maxSize = maxSize;
  }

  get isEmpty(): boolean {
    return this.#mailbox.size === 0;
  }

  put(event: RunEvent, size: number): void {
    if (event.type === "model_replied" || event.type === "reset") this.#broken.delete(threadOf(event));
    if (!("seq" in event)) this.#putLive(event, size);
    else if (this.#recordsSize > this.#maxSize) this.#putGap(event.seq);
    else {
      this.#recordsSize += size;
      this.#add(event);
    }
  }

  wake(): void {
    this.#mailbox.wake();
  }

  /** If there is nothing, first waits for an event, a `wake`, or `timeoutMs`. */
  async take(timeoutMs?: number): Promise<(RunEvent | Gap)[]> {
    if (this.isEmpty) await this.#mailbox.waitForItems(timeoutMs);
    this.#recordsSize = 0;
    this.#liveSize = 0;
    this.#gap = undefined;
    return this.#mailbox.takeNow();
  }

  #putLive(event: RunEvent, size: number): void {
    const isDelta = event.type === "text_delta" || event.type === "reasoning_delta";
    const isFull = this.#liveSize > this.#maxSize;
    if (isDelta && isFull) this.#broken.add(threadOf(event));
    // A reset is always kept, since it takes back deltas that the reader may have.
    if (isDelta ? this.#broken.has(threadOf(event)) : isFull && event.type !== "reset") return;
    this.#liveSize += size;
    this.#add(event);
  }

  #putGap(seq: number): void {
    if (this.#gap) this.#gap.to = seq + 1;
    else this.#add({ type: "gap", from: seq, to: seq + 1 });
  }

  #add(item: RunEvent | Gap): void {
    this.#gap = item.type === "gap" ? item : undefined;
    this.#mailbox.put(item);
  }
}
