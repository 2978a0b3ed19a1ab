import type { JSX } from "preact";
import { ago } from "../text/figures.js";

/** How long ago it was or, with `isExact`, its date and time. */
export function Time({ at, isExact }: { at: number; isExact?: boolean }): JSX.Element {
  const date = new Date(at);
  return (
    <time dateTime={date.toISOString()} title={date.toLocaleString()}>
      {isExact ? dateAndTime(at) : ago(at)}
    </time>
  );
}

/** With the year only if it is not this one. */
export function dateAndTime(at: number, options: Intl.DateTimeFormatOptions = {}): string {
  const year = new Date(at).getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  const parts = { year, month: "short", day: "numeric", hour: "numeric", minute: "2-digit" } as const;
  return new Date(at).toLocaleString(undefined, { ...parts, ...options });
}
