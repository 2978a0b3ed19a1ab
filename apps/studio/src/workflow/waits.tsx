import type { JSX } from "preact";
import type { Overview } from "../session/outline.js";
import { useScene } from "../session/scene.js";
import { count } from "../text/figures.js";
import { plain } from "../text/plain.js";
import { SendEventButton } from "./send-event.js";
import { waitInWords } from "./wait-words.js";

/** The steps that wake first, wherever in the session they are. */
export function Waits({ count: total, first }: Overview["waits"]): JSX.Element {
  const { reading } = useScene();
  return (
    <ul class="waits">
      {first.map((row) => (
        <li key={row.id}>
          <button type="button" class="link" onClick={() => reading.follow(row.id)}>
            <code>{plain(String(row.details.step ?? row.name))}</code>
          </button>
          <span>{waitInWords(row)}</span>
          {row.wait?.event !== undefined && <SendEventButton name={row.wait.event} />}
        </li>
      ))}
      {total > first.length && <li class="dim">and {count(total - first.length)} more</li>}
    </ul>
  );
}
