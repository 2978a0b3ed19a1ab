import type { JournalRecord } from "@nonoka/core";
import { get, sessionPath } from "../api/client.js";
import type { RecordPage } from "../api/types.js";
import { PAGE } from "./journal-window.js";

/** Pages overlap, so that a call that is cut by one page's edge is whole in the next. */
const OVERLAP = 20;

/** The records next to a seq, on one side of it, or the last ones. */
export type Position = { before: number } | { after: number } | "end";

/** A page of large records has fewer than `PAGE`, so it is asked for from the side that must have no gap. */
export async function readPage(id: string, position: Position, signal: AbortSignal): Promise<JournalRecord[]> {
  const read = async (query: string): Promise<JournalRecord[]> =>
    (await get<RecordPage>(sessionPath(id, `records?${query}&limit=${PAGE}`), signal)).records;
  if (position === "end") return read("before=end");

  const isBack = "before" in position;
  const wanted = isBack ? position.before - 1 : position.after + 1;
  const query = (overlap: number): string =>
    isBack ? `before=${position.before + overlap}` : `after=${Math.max(position.after - overlap, -1)}`;
  const records = await read(query(OVERLAP));
  // The overlap alone may fill a page.
  return records.some(({ seq }) => seq === wanted) ? records : read(query(0));
}
