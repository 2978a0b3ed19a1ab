import { signal } from "@preact/signals";

/**
 * A row, and how far below the top of the box it begins. A row that is not loaded is known only by its id or only by
 * its index. A reader at the `end` follows what is added.
 */
export type Place = "end" | { row?: string | undefined; index?: number | undefined; offset: number };

/** The offset is more than any box has above its first row. */
export const START: Place = { index: 0, offset: 100 };

/** What a box holds: some rows, between two spacers that stand for the others. */
export interface Drawn {
  box: HTMLElement;
  list: HTMLElement;
  ids: readonly string[];
  from: number;
  total: number;
  /** The height that a spacer has for each row. */
  rowHeight: number;
}

/** The rows are asked for again once the reader has moved this many from their middle. */
const RECENTRE_ROWS = 20;
const AT_END_PX = 4;

/** Keeps a reader's place still in a box whose rows come, go and change their height. */
export class Anchor {
  /** The place around which rows are wanted. */
  readonly centre = signal<Place>("end");
  readonly isAtEnd = signal(true);
  readonly #onMove: (place: Place) => void;
  #place: Place;
  #drawn: Drawn | undefined;
  /** Where the box was last left. If it is elsewhere, the reader has scrolled. */
  #scrollTop = 0;

  constructor(place: Place = "end", onMove: (place: Place) => void) {
    this.#place = place;
    this.#onMove = onMove;
    this.centre.value = place;
  }

  get place(): Place {
    return this.#place;
  }

  goTo(place: Place): void {
    this.#moveTo(place);
    this.settle();
  }

  /** Scrolls the page to the box. */
  bringIntoView(): void {
    this.#drawn?.box.parentElement?.scrollIntoView({ block: "nearest" });
  }

  /** For a jump by a button, after which the keyboard should go on from the rows. */
  focus(): void {
    this.#drawn?.box.focus({ preventScroll: true });
  }

  /** Stops following the end, so that what the reader has opened stays in view. */
  hold(): void {
    if (this.#drawn) this.#moveTo(locate(this.#drawn));
  }

  /** Call it when the box has scrolled, and before its rows change. */
  read(): void {
    const drawn = this.#drawn;
    if (!drawn || Math.abs(drawn.box.scrollTop - this.#scrollTop) < 1) return;
    const isAtEnd = isScrolledToEnd(drawn.box);
    // If it went up and is still at the end, then the content shrank.
    const hasShrunk = isAtEnd && drawn.box.scrollTop < this.#scrollTop;
    this.#scrollTop = drawn.box.scrollTop;
    this.isAtEnd.value = isAtEnd;
    if (!hasShrunk) this.#moveTo(isAtEnd ? "end" : locate(drawn));
  }

  /** Call it when the rows or their sizes have changed. */
  settle(drawn = this.#drawn): void {
    this.#drawn = drawn;
    if (!drawn) return;
    const { box, ids, from } = drawn;
    let place = this.#place;
    if (place !== "end") {
      const found = ids.indexOf(place.row ?? "");
      const index = found < 0 ? place.index : from + found;
      place = { ...place, index, row: place.row ?? ids[(index ?? -1) - from] };
    }
    this.#place = place;
    const top = place === "end" ? box.scrollHeight - box.clientHeight : topOf(drawn, place.index) - place.offset;
    if (Math.abs(top - box.scrollTop) >= 1) box.scrollTop = top;
    this.#scrollTop = box.scrollTop;
    this.isAtEnd.value = isScrolledToEnd(box);
  }

  detach(): void {
    this.#drawn = undefined;
  }

  #moveTo(place: Place): void {
    this.#place = place;
    const centre = this.centre.peek();
    const isNear =
      place !== "end" && centre !== "end" && Math.abs((place.index ?? NaN) - (centre.index ?? NaN)) < RECENTRE_ROWS;
    if (!isNear) this.centre.value = place;
    this.#onMove(place);
  }
}

function isScrolledToEnd({ scrollHeight, scrollTop, clientHeight }: HTMLElement): boolean {
  return scrollHeight - scrollTop - clientHeight < AT_END_PX;
}

/** Within the box's content. It is an estimate for a row that is not drawn, and NaN for one whose index is unknown. */
function topOf({ box, list, ids, from, rowHeight }: Drawn, index = NaN): number {
  const origin = box.getBoundingClientRect().top - box.scrollTop;
  const row = list.children[index - from];
  if (row) return row.getBoundingClientRect().top - origin;
  const { top, bottom } = list.getBoundingClientRect();
  return (index < from ? top + (index - from) * rowHeight : bottom + (index - from - ids.length) * rowHeight) - origin;
}

/** The first row in view. */
function locate(drawn: Drawn): Place {
  const { box, list, ids, from, total, rowHeight } = drawn;
  const view = box.getBoundingClientRect();
  const { top, bottom } = list.getBoundingClientRect();
  let index: number;
  if (from > 0 && top >= view.bottom) index = from + Math.floor((view.top - top) / rowHeight);
  else if (bottom <= view.top) index = from + ids.length + Math.floor((view.top - bottom) / rowHeight);
  else index = from + [...list.children].findIndex((row) => row.getBoundingClientRect().bottom > view.top);
  index = Math.max(Math.min(index, total - 1), 0);
  return { row: ids[index - from], index, offset: topOf(drawn, index) - box.scrollTop };
}
