/** A seeded source of choices (sfc32). Everything random in a history comes from one of these. */
export class Dice {
  #a: number;
  #b: number;
  #c: number;
  #counter = 1;

  constructor(seed: number, history: number, stream = 0) {
    [this.#a, this.#b, this.#c] = [seed, history, stream];
    // Neighbouring seeds start alike, and take a few rounds to part.
    for (let round = 0; round < 16; round++) this.fraction();
  }

  /** From 0 up to, but not including, 1. */
  fraction(): number {
    const sum = (this.#a + this.#b + this.#counter++) | 0;
    this.#a = this.#b ^ (this.#b >>> 9);
    this.#b = (this.#c + (this.#c << 3)) | 0;
    this.#c = (((this.#c << 21) | (this.#c >>> 11)) + sum) | 0;
    return (sum >>> 0) / 2 ** 32;
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  /** A whole number, with both ends included. */
  between(least: number, most: number): number {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  pick<const Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)] as Item;
  }

  weighted<Name extends string>(weights: Readonly<Partial<Record<Name, number>>>): Name {
    return this.weightedBy(Object.keys(weights) as Name[], (name) => weights[name] ?? 0);
  }

  weightedBy<Item>(items: readonly Item[], weightOf: (item: Item) => number): Item {
    let left = this.fraction() * items.reduce((sum, item) => sum + weightOf(item), 0);
    for (const item of items) {
      left -= weightOf(item);
      if (left < 0) return item;
    }
    throw new Error("There is nothing to choose from: every weight is 0.");
  }

  several<Item>(least: number, most: number, make: (index: number) => Item): Item[] {
    return Array.from({ length: this.between(least, most) }, (_, index) => make(index));
  }
}
