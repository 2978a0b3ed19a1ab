/**
 * Where a Runner takes the time from, for records, timers, deadlines and schedules. Leases always use real time.
 *
 * @example
 * ```ts
 * const anHourAhead: Clock = { now: () => Date.now() + 3_600_000 };
 * new Runner({ checkpoint: memoryStore(), clock: anHourAhead });
 * ```
 */
export interface Clock {
  /** In milliseconds since 1970. */
  now(): number;
}
