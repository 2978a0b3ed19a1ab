// The instants are written out from Oslo's offsets, and owe nothing to the cron library.
// In 2031, 02:00 becomes 03:00 on 30 March, and 03:00 becomes 02:00 on 26 October. Both happen at 01:00 UTC.

export interface Time {
  at: string;
  /** The first time that the test's clock has jumped over, if any. */
  missedSince?: string;
}

export const CRONS = {
  daily: "30 2 * * *",
  // Not all year, since going through seven months of half hours could outlast a short lease.
  frequent: "*/30 * 25-31 3,10 *",
};

export const START = "2031-03-29T01:10Z";

export const TIMES: Record<keyof typeof CRONS, Time[]> = {
  daily: [
    { at: "2031-03-29T01:30Z" },
    { at: "2031-03-30T01:00Z" }, // There is no 02:30, so it fires at the change.
    { at: "2031-03-31T00:30Z" },
    { at: "2031-10-25T00:30Z", missedSince: "2031-04-01T00:30Z" },
    { at: "2031-10-26T00:30Z" }, // The first 02:30, and not the second at 01:30 UTC.
    { at: "2031-10-27T01:30Z" },
  ],
  frequent: [
    { at: "2031-03-29T01:30Z" },
    { at: "2031-03-30T00:00Z", missedSince: "2031-03-29T02:00Z" }, // 01:00
    { at: "2031-03-30T00:30Z" }, // 01:30
    { at: "2031-03-30T01:00Z" }, // 03:00
    { at: "2031-03-30T01:30Z" }, // 03:30
    { at: "2031-03-30T02:00Z" }, // 04:00
    { at: "2031-03-31T00:30Z", missedSince: "2031-03-30T02:30Z" },
    { at: "2031-10-25T00:30Z", missedSince: "2031-03-31T01:00Z" },
    { at: "2031-10-25T23:30Z", missedSince: "2031-10-25T01:00Z" }, // 01:30
    { at: "2031-10-26T00:00Z" }, // 02:00
    { at: "2031-10-26T00:30Z" }, // 02:30
    { at: "2031-10-26T01:00Z" }, // 02:00 again
    { at: "2031-10-26T01:30Z" }, // 02:30 again
    { at: "2031-10-26T02:00Z" }, // 03:00
    { at: "2031-10-26T02:30Z" }, // 03:30
    { at: "2031-10-27T01:30Z", missedSince: "2031-10-26T03:00Z" },
  ],
};
