import type { JSX } from "preact";

interface PagerProps {
  /** A store's cursors only lead on, so the way back is the list of those that were followed. */
  trail: string[];
  next: string | undefined;
  onTurn(trail: string[]): void;
}

export function Pager({ trail, next, onTurn }: PagerProps): JSX.Element | null {
  if (trail.length === 0 && next === undefined) return null;
  return (
    <div class="actions end pager">
      <span class="dim">Page {trail.length + 1}</span>
      <button type="button" disabled={trail.length === 0} onClick={() => onTurn(trail.slice(0, -1))}>
        Newer
      </button>
      <button type="button" disabled={!next} onClick={() => next && onTurn([...trail, next])}>
        Older
      </button>
    </div>
  );
}

/** To add to a query: empty on the first page. */
export function cursorParameter(cursor: string | undefined): string {
  return cursor === undefined ? "" : `&cursor=${encodeURIComponent(cursor)}`;
}
