/** Hands items from callbacks to one reader. */
export class Mailbox<Item> {
  #items: Item[] = [];
  #wake: (() => void) | undefined;

  get size(): number {
    return this.#items.length;
  }

  put(item: Item): void {
    this.#items.push(item);
    this.wake();
  }

  /** Lets a waiting reader go on, with or without items. */
  wake(): void {
    this.#wake?.();
  }

  /** Waits for an item, a `wake`, or `timeoutMs`. */
  async waitForItems(timeoutMs?: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      this.#wake = resolve;
      if (timeoutMs !== undefined) timer = setTimeout(resolve, timeoutMs);
    });
    clearTimeout(timer);
  }

  takeNow(): Item[] {
    return this.#items.splice(0);
  }
}
