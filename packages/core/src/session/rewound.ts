import type { JournalRecord } from "./records.js";

/** Give it each record in order. It says whether a later rewind drops what that record added to the conversation. */
export type IsDropped = (record: JournalRecord) => boolean;

/** Reads a conversation as it stands. A rewind comes after what it drops, so a journal that has one is read twice. */
export async function withoutRewound<Result>(read: (isDropped: IsDropped) => Promise<Result>): Promise<Result> {
  const ranges: { from: number; to: number }[] = [];
  const whole = await read((record) => {
    if (record.type !== "history_rewound") return false;
    while ((ranges.at(-1)?.from ?? -1) >= record.from) ranges.pop();
    ranges.push({ from: record.from, to: record.seq });
    return false;
  });
  if (ranges.length === 0) return whole;

  let next = 0;
  return read(({ seq }) => {
    while ((ranges[next]?.to ?? Infinity) <= seq) next++;
    return seq >= (ranges[next]?.from ?? Infinity);
  });
}
