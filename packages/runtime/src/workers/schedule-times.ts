import type { Schedule } from "@nonoka/core";

/** Up to here the times are gone through one by one. Each is then found from the one before, which is exact at a clock change. */
const MAX_STEPS = 1000;

/** The schedule's latest time that is after `after` and not after `now`. */
export function latestTime({ next }: Pick<Schedule, "next">, after: number, now: number): number | undefined {
  let latest: number | undefined;
  for (let steps = 1, from = after; ; steps++) {
    const time = next(from);
    if (time === undefined || time > now) return latest;
    latest = time;
    from = time;
    if (steps % MAX_STEPS !== 0) continue;
    // After a long outage, half of what is left is jumped over for as long as some time still follows.
    for (let jump = (now - from) / 2; jump > 1000; jump /= 2)
      if ((next(from + jump) ?? Infinity) <= now) from = Math.floor(from + jump);
  }
}
