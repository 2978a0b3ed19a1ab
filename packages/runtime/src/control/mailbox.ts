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

  /** If there are none, first waits for an item, a `wake`, or `timeoutMs`. */
  async takeAll(timeoutMs?: number): Promise<Item[]> {
    if (this.#items.length === 0) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        if (timeoutMs !== undefined) timer = setTimeout(resolve, timeoutMs);
      });
      clearTimeout(timer);
    }
    return this.#items.splice(0);
  }
}
