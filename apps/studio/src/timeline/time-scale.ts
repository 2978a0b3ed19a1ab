import type { Period, RowPage } from "../session/outline.js";

/** The shares of the working time that one fold takes, and that all take together. */
const FOLD_SHARE = 0.1;
const ALL_FOLDS_SHARE = 0.5;

/** Time along the waterfall, in which a long stretch with no process at work is folded to a narrow band. */
export class TimeScale {
  readonly #axis: RowPage["axis"];
  readonly #foldMs: number;

  constructor(axis: RowPage["axis"]) {
    this.#axis = axis;
    this.#foldMs = Math.max(axis.workMs, 1) * Math.min(FOLD_SHARE, ALL_FOLDS_SHARE / axis.folds.length);
  }

  /** The style of a bar. One with no end goes on to the edge. */
  place(start: number, end = this.#axis.end): { left: string; width: string } {
    const left = this.#percent(start);
    return { left: `${left}%`, width: `${this.#percent(end) - left}%` };
  }

  #percent(at: number): number {
    return Math.min(Math.max((100 * this.#fold(at)) / (this.#fold(this.#axis.end) || 1), 0), 100);
  }

  #fold(at: number): number {
    const saved = ({ start, end }: Period): number =>
      Math.max(Math.min(end, at) - start, 0) * (1 - this.#foldMs / (end - start));
    return this.#axis.folds.reduce((ms, fold) => ms - saved(fold), at - this.#axis.start);
  }
}
