import { type Clock, type Duration, NonokaError } from "@nonoka/core";
import { DURATION, parseDuration } from "@nonoka/core/internal";

export interface TestClock extends Clock {
  /** Jumps ahead, and gives the new time. Then resume the session, or wait for `worker.idle()`. */
  advance(duration: Duration): number;
}

/**
 * A Runner's `clock` that stands still until it is advanced. It begins at `start`, or at the present.
 *
 * @example
 * ```ts
 * const clock = testClock("2031-03-04T08:00:00Z");
 * const runner = new Runner({ checkpoint: memoryStore(), clock });
 * clock.advance("3d");
 * ```
 */
export function testClock(start: Date | number | string = Date.now()): TestClock {
  let now = new Date(start).getTime();
  if (Number.isNaN(now))
    throw new NonokaError("invalid_argument", `testClock takes a time, such as "2031-03-04T08:00:00Z".`);
  return {
    now: () => now,
    advance(duration) {
      const ms = parseDuration(duration);
      if (ms === undefined) throw new NonokaError("invalid_argument", `advance takes ${DURATION}.`);
      now += ms;
      return now;
    },
  };
}
