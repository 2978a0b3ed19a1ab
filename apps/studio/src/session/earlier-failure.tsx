import type { JSX } from "preact";
import { count, words } from "../text/figures.js";
import { gistOf } from "../text/plain.js";
import type { Overview } from "./outline.js";
import { useScene } from "./scene.js";

/** A resume or a follow-up may have left it far behind. */
export function EarlierFailure({ count: times, last }: Overview["failures"]): JSX.Element | null {
  const { reading } = useScene();
  if (!last) return null;
  return (
    <div class="notice quiet earlier-failure">
      <strong>
        {times === 1 ? "It failed earlier" : `It failed ${count(times)} times, most recently`}:{" "}
        {words(String(last.details.reason))}
      </strong>
      <span class="dim">{gistOf(last.details.message)}</span>
      <button type="button" class="link" onClick={() => reading.follow(last.id)}>
        Show where
      </button>
    </div>
  );
}
