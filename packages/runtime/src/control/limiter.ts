/** Lets so many pieces of work run at once, or one that must run alone. One that waits to be alone holds no other back. */
export class Limiter {
  readonly #max: number;
  #running = 0;
  #isAlone = false;
  #waiting: { together: Queue<() => void>; alone: Queue<() => void> } | undefined;

  constructor(max: number) {
    this.#max = max;
  }

  /** Returns nothing if there is room at once. */
  acquire(alone: boolean): Promise<void> | undefined {
    if (this.#tryAcquire(alone)) return undefined;
    this.#waiting ??= { together: new Queue(), alone: new Queue() };
    const queue = this.#waiting[alone ? "alone" : "together"];
    return new Promise((resolve) => queue.add(resolve));
  }

  release(): void {
    this.#running--;
    this.#isAlone = false;
    if (!this.#waiting) return;
    const { together, alone } = this.#waiting;
    while (together.size > 0 && this.#tryAcquire(false)) together.shift()();
    if (alone.size > 0 && this.#tryAcquire(true)) alone.shift()();
  }

  async run<T>(alone: boolean, work: () => Promise<T>): Promise<T> {
    const turn = this.acquire(alone);
    if (turn) await turn;
    try {
      return await work();
    } finally {
      this.release();
    }
  }

  #tryAcquire(alone: boolean): boolean {
    if (this.#isAlone || this.#running >= (alone ? 1 : this.#max)) return false;
    this.#running++;
    this.#isAlone = alone;
    return true;
  }
}

/** A place in a limiter that can be given up and taken again, in any order. */
export class Slot {
  readonly isAlone: boolean;
  readonly #limiter: Limiter;
  #isWanted = false;
  #isHeld = false;
  #coming: Promise<void> | undefined;

  constructor(limiter: Limiter, alone: boolean) {
    this.#limiter = limiter;
    this.isAlone = alone;
  }

  /** Returns nothing if it is held at once. */
  take(): Promise<void> | undefined {
    this.#isWanted = true;
    if (this.#isHeld) return undefined;
    this.#coming ??= this.#limiter.acquire(this.isAlone)?.then(() => {
      this.#coming = undefined;
      this.#isHeld = true;
      if (!this.#isWanted) this.giveUp();
    });
    this.#isHeld = this.#coming === undefined;
    return this.#coming;
  }

  giveUp(): void {
    this.#isWanted = false;
    if (!this.#isHeld) return;
    this.#isHeld = false;
    this.#limiter.release();
  }
}

/** `Array.shift` takes time in proportion to a long array. */
class Queue<Item> {
  #items: Item[] = [];
  #head = 0;

  get size(): number {
    return this.#items.length - this.#head;
  }

  add(item: Item): void {
    this.#items.push(item);
  }

  shift(): Item {
    const item = this.#items[this.#head++] as Item;
    if (this.size === 0) [this.#items, this.#head] = [[], 0];
    return item;
  }
}
