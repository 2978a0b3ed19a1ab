import type { JSX } from "preact";
import { useState } from "preact/hooks";

export interface Paging {
  /** To add to a query: empty on the first page. */
  parameter: string;
  trail: string[];
  setTrail(trail: string[]): void;
}

/** A store's cursors only lead on, so the way back is the list of those that were followed. */
export function usePaging(): Paging {
  const [trail, setTrail] = useState<string[]>([]);
  const cursor = trail.at(-1);
  return { trail, setTrail, parameter: cursor === undefined ? "" : `&cursor=${encodeURIComponent(cursor)}` };
}

export function Pager({ paging, next }: { paging: Paging; next: string | undefined }): JSX.Element | null {
  const { trail, setTrail } = paging;
  if (trail.length === 0 && next === undefined) return null;
  return (
    <div class="actions end pager">
      <span class="dim">Page {trail.length + 1}</span>
      <button type="button" disabled={trail.length === 0} onClick={() => setTrail(trail.slice(0, -1))}>
        Newer
      </button>
      <button type="button" disabled={!next} onClick={() => next && setTrail([...trail, next])}>
        Older
      </button>
    </div>
  );
}
