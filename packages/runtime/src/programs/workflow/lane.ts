import { type Limiter, Slot } from "../../control/limiter.js";

/** One item of a map. It has a place among the map's `concurrency` for as long as any of its calls is at work. */
export class Lane {
  readonly #slot: Slot;
  /** The item of the map that this one's map is in. */
  readonly #outer: Lane | undefined;
  #atWork = 0;

  constructor(places: Limiter, outer: Lane | undefined) {
    this.#slot = new Slot(places, false);
    this.#outer = outer;
  }

  /** Returns nothing if the item has its place at once. */
  enter(): Promise<void> | undefined {
    this.#atWork++;
    const turn = this.#outer?.enter();
    return turn ? turn.then(() => this.#slot.take()) : this.#slot.take();
  }

  leave(): void {
    if (--this.#atWork === 0) this.#slot.giveUp();
    this.#outer?.leave();
  }
}
