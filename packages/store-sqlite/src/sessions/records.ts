import { type JournalPage, type ReadLimit, withinLimit } from "@nonoka/core/store";
import type { Database } from "better-sqlite3";
import type { SessionRows } from "./session-rows.js";

export interface Records {
  read(id: string, from: number, limit: ReadLimit): JournalPage;
  /** Those that exist from position `from` up to, and not including, `to`. */
  between(key: number, from: number, to: number): string[];
  readSnapshot(id: string): string | undefined;
}

type Range = [{ key: number; from: number; to: number }];

const IN_RANGE = `FROM step_updates WHERE position >= (@key << 32) + CAST(@from AS INTEGER)
  AND position < (@key << 32) + CAST(@to AS INTEGER)`;

/** The most records that are measured in one go, in the hope that all of them fit. */
const MEASURED_AT_ONCE = 1000;

export function prepareRecords(db: Database, rows: SessionRows): Records {
  // octet_length reads a row's header, and never its text.
  const selectTotal = db
    .prepare<Range, [count: number, bytes: number]>(`SELECT count(*), total(octet_length(record)) ${IN_RANGE}`)
    .raw();
  const selectSizes = db
    .prepare<Range, [seq: number, bytes: number]>(`SELECT seq, octet_length(record) ${IN_RANGE} ORDER BY position`)
    .raw();
  const selectRecords = db.prepare<Range, string>(`SELECT record ${IN_RANGE} ORDER BY position`).pluck();
  const selectSnapshot = db
    .prepare<[string], string>("SELECT snapshot FROM sessions JOIN checkpoints ON session_key = key WHERE id = ?")
    .pluck();

  const between = (key: number, from: number, to: number): string[] => selectRecords.all({ key, from, to });

  /** Stops at a missing record, so that a later one never passes for it. */
  function* sizes(key: number, from: number, to: number): Generator<number> {
    let expected = from;
    for (const [seq, bytes] of selectSizes.iterate({ key, from, to })) {
      if (seq !== expected++) return;
      yield bytes;
    }
  }

  function countThatFits(key: number, from: number, to: number, limit: ReadLimit): number {
    if (to - from <= MEASURED_AT_ONCE) {
      const [count = 0, bytes = 0] = selectTotal.get({ key, from, to }) ?? [];
      if (count === to - from && bytes <= limit.bytes) return count;
    }
    return withinLimit(sizes(key, from, to), limit, (bytes) => bytes).length;
  }

  return {
    between,
    readSnapshot: (id) => selectSnapshot.get(id),

    // One transaction, so that a delete in another process cannot look like a loss.
    read: db.transaction((id: string, from: number, limit: ReadLimit): JournalPage => {
      const { key = 0, length = 0 } = rows.find(id) ?? {};
      // Positions outside the journal are other sessions'.
      if (!(from >= 0 && from < length)) return { records: [], length };
      const count = countThatFits(key, from, Math.min(from + limit.count, length), limit);
      return { records: between(key, from, from + count), length };
    }),
  };
}
