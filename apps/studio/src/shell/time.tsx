import type { JSX } from "preact";
import { ago } from "../text/figures.js";

export function Time({ at }: { at: number }): JSX.Element {
  const date = new Date(at);
  return (
    <time dateTime={date.toISOString()} title={date.toLocaleString()}>
      {ago(at)}
    </time>
  );
}
