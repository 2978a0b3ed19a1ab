import type { Row } from "../session/outline.js";
import { duration, moment } from "../text/figures.js";
import { plain } from "../text/plain.js";

/** What a step waits for and when it wakes, or what it waited for. Empty for a wait that a person answers. */
export function waitInWords({ wait, status, details }: Row): string {
  if (wait?.kind !== "timer" && wait?.kind !== "event") return "";
  const { kind, event = "", until, start, end } = wait;
  const what = `the event ${plain(event)}`;
  if (end !== undefined) {
    const took = duration(end - start);
    if (kind === "timer") return `Slept ${took}`;
    return `Waited ${took} for ${what}${details.expired ? ", which did not come" : ""}`;
  }
  if (status !== "waiting") return kind === "timer" ? "Was asleep when the run ended" : `Was waiting for ${what}`;
  if (until === undefined) return `Waits for ${what}, with no deadline`;
  const left = until - Date.now();
  if (left <= 0)
    return `${kind === "timer" ? "Due to wake" : `Waits for ${what}. Due to time out`} since ${moment(until)}`;
  return `${kind === "timer" ? "Wakes" : `Waits for ${what}. Times out`} in ${duration(left)}, at ${moment(until)}`;
}
