import type { JSX } from "preact";
import { now } from "../shell/clock.js";
import { dateAndTime } from "../shell/time.js";
import { duration } from "../text/figures.js";

const SOON_MS = 15 * 60_000;

export function Deadline({ at }: { at: number }): JSX.Element {
  const left = Math.max(Math.ceil((at - now.value) / 1000) * 1000, 1000);
  return (
    <time class={`deadline ${left < SOON_MS ? "bad" : "quiet"}`} dateTime={new Date(at).toISOString()}>
      Expires in {duration(left)} · {dateAndTime(at)}
    </time>
  );
}
