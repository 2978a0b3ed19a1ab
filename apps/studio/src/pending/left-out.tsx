import type { Json } from "@nonoka/core";
import { excerpt, isObject } from "@nonoka/core/internal";
import type { JSX } from "preact";
import { plain } from "../text/plain.js";

/** Names the keys that an edit lacks. The tool may fill them in with values that nobody has seen. */
export function LeftOut({ proposed, edited }: { proposed: Json; edited: Json }): JSX.Element | null {
  const keys = keysLeftOut(proposed, edited);
  if (keys.length === 0) return null;
  return (
    <p class="warning">
      The edit leaves out {plain(excerpt(keys.join(", "), 500))}. Where the tool has a default, it uses that.
    </p>
  );
}

function keysLeftOut(proposed: unknown, edited: unknown): string[] {
  if (Array.isArray(proposed) && Array.isArray(edited)) {
    // Items may have been added, removed or moved, so in a list of another length each is held against the first.
    const counterpart = (at: number): unknown => proposed[proposed.length === edited.length ? at : 0];
    return edited.flatMap((item, at) => keysLeftOut(counterpart(at), item).map((inner) => `${at}.${inner}`));
  }
  if (!isObject(proposed) || !isObject(edited)) return [];
  return Object.entries(proposed).flatMap(([key, value]) =>
    Object.hasOwn(edited, key) ? keysLeftOut(value, edited[key]).map((inner) => `${key}.${inner}`) : key,
  );
}
