import type { RunEvent } from "@nonoka/core";
import { Mailbox } from "../control/mailbox.js";

/** The positions `[from, to)` of records. */
export interface Gap {
  from: number;
  to: number;
}

/** A run's events that a reader has yet to take. Past its size it keeps no more: the records are in the store. */
export class Backlog {
  readonly #maxSize: number;
  readonly #mailbox = new Mailbox<RunEvent>();
  #size = 0;
  #gap: Gap | undefined;
  /** Some of a reply's deltas were dropped, so the rest would make no sense. Its record has the whole text. */
  #isReplyBroken = false;

  constructor(maxSize: number) {
    this.#maxSize = maxSize;
  }

  get isEmpty(): boolean {
    return this.#mailbox.size === 0;
  }

  put(event: RunEvent, size: number): void {
    const isDelta = event.type === "text_delta" || event.type === "reasoning_delta";
    const isFull = this.#size > this.#maxSize;
    if (isDelta && isFull) this.#isReplyBroken = true;
    if ((event.type === "model_replied" || event.type === "reset") && !event.path) this.#isReplyBroken = false;
    if (isFull && "seq" in event) this.#gap = { from: this.#gap?.from ?? event.seq, to: event.seq + 1 };
    // A reset takes back deltas that the reader already has.
    if ((isFull && (event.type !== "reset" || this.#gap)) || (isDelta && this.#isReplyBroken)) return;
    this.#size += size;
    this.#mailbox.put(event);
  }

  wake(): void {
    this.#mailbox.wake();
  }

  /** The events, and the records after them that were dropped. If there are none, waits as a `Mailbox` does. */
  async take(timeoutMs?: number): Promise<{ events: RunEvent[]; gap: Gap | undefined }> {
    if (this.isEmpty) await this.#mailbox.waitForItems(timeoutMs);
    const gap = this.#gap;
    this.#gap = undefined;
    this.#size = 0;
    return { events: this.#mailbox.takeNow(), gap };
  }
}
