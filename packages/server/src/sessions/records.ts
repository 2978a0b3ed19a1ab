import type { JournalRecord, RunEvent } from "@nonoka/core";
import { LastPage, PAGE_BYTES } from "@nonoka/core/internal";
import { ownershipOf, type SessionInfo, type WatchOptions } from "@nonoka/runtime";
import type { Api } from "../options.js";

/** A session that the caller has been found to have access to. */
export type Visible = Pick<SessionInfo, "id" | "owner" | "tenant">;

const SEARCH_STEP = 500;

/** The id may since have gone to someone else, whose session this never gives. */
export function watch({ runner }: Api, session: Visible, options: WatchOptions): AsyncGenerator<RunEvent> {
  return runner.watch(session.id, { tenant: null, ...ownershipOf(session), ...options });
}

/** The records at positions `[from, to)`. */
export async function* recordsOf(api: Api, session: Visible, from: number, to: number): AsyncGenerator<JournalRecord> {
  if (from >= to) return;
  for await (const record of watch(api, session, { after: from - 1, until: "now" })) {
    if ("seq" in record) yield record;
    if ("seq" in record && record.seq >= to - 1) return;
  }
}

/** As many of the records as fit a page, and at least one. */
export async function pageOf(records: AsyncIterable<JournalRecord>, end: "first" | "last"): Promise<JournalRecord[]> {
  const page = new LastPage<JournalRecord>({ bytes: end === "last" ? PAGE_BYTES : Infinity });
  let bytes = 0;
  for await (const record of records) {
    const size = end === "first" ? JSON.stringify(record).length : 0;
    if (bytes > 0 && bytes + size > PAGE_BYTES) break;
    bytes += size;
    page.add(record);
  }
  return page.items;
}

export function startsRun(record: RunEvent): record is JournalRecord<"run_started"> {
  return record.type === "run_started" && !record.path?.length;
}

/** The seq of the last record before position `end` that matches, or -1. */
export async function findLast(
  api: Api,
  session: Visible,
  end: number,
  matches: (record: JournalRecord) => boolean,
): Promise<number> {
  let found = -1;
  for (let to = end; to > 0 && found < 0; to -= SEARCH_STEP) {
    for await (const record of recordsOf(api, session, Math.max(to - SEARCH_STEP, 0), to))
      if (matches(record)) found = record.seq;
  }
  return found;
}
