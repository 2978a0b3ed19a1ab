import { useRef } from "preact/hooks";
import { isOpen } from "../api/types.js";
import { POLL_MS, useResource } from "../api/use-resource.js";
import { outlinePath, type RowPage } from "../session/outline.js";
import { useScene } from "../session/scene.js";
import type { Anchor } from "./anchor.js";

/** Enough to fill a tall screen with the lowest rows, on each side of the reader. */
const ROWS = 150;

export interface Rows {
  page: RowPage | undefined;
  error: Error | null;
}

/** The rows around a reader. The last ones stay until the next have come. */
export function useRows({ centre: { value: centre } }: Anchor): Rows {
  const { session, version } = useScene();
  const { row, index } = centre === "end" ? { row: undefined, index: undefined } : centre;
  const query = { limit: String(ROWS), ...(row && { row }), ...(index !== undefined && { index: String(index) }) };
  const { data, error } = useResource<RowPage>(outlinePath(session.id, "", query), {
    version,
    // What is open goes on in time, with no record to say so.
    ...(isOpen(session) && { everyMs: POLL_MS }),
  });
  const last = useRef(data);
  last.current = data ?? last.current;
  return { page: last.current, error };
}
