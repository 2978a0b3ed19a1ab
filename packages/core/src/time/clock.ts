/** Where a Runner takes the time from, for records, timers, deadlines and schedules. Leases always use real time. */
export interface Clock {
  /** In milliseconds since 1970. */
  now(): number;
}
