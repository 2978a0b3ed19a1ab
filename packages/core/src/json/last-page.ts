/** About the most JSON in one page of messages or records. */
export const PAGE_BYTES = 4 * 1024 * 1024;

/** Of items that are added in order, keeps the last that fit a page together, and at least one. */
export class LastPage<Item> {
  /** How many items come before the page. */
  earlier = 0;
  readonly #before: number;
  readonly #maxBytes: number;
  /** By position. */
  readonly #kept = new Map<number, { item: Item; bytes: number }>();
  #bytes = 0;

  /** Items from position `before` on are ignored. */
  constructor({ before = Infinity, bytes = PAGE_BYTES }: { before?: number | undefined; bytes?: number } = {}) {
    this.#before = before;
    this.#maxBytes = bytes;
  }

  get items(): Item[] {
    return [...this.#kept.values()].map(({ item }) => item);
  }

  add(item: Item): void {
    const position = this.earlier + this.#kept.size;
    if (position >= this.#before) return;
    const bytes = this.#maxBytes === Infinity ? 0 : JSON.stringify(item).length;
    this.#kept.set(position, { item, bytes });
    this.#bytes += bytes;
    while (this.#bytes > this.#maxBytes && this.#kept.size > 1) {
      this.#bytes -= this.#kept.get(this.earlier)?.bytes ?? 0;
      this.#kept.delete(this.earlier++);
    }
  }
}
