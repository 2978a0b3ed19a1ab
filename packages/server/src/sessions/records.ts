import type { JournalRecord } from "@nonoka/core";
import type { Api } from "../options.js";

/** The records at positions `[from, to)`. The caller has checked whose session it is. */
export async function readRecords({ runner }: Api, id: string, from: number, to: number): Promise<JournalRecord[]> {
  const records: JournalRecord[] = [];
  if (from >= to) return records;
  for await (const event of runner.watch(id, { after: from - 1, until: "now" })) {
    if ("seq" in event && records.push(event) === to - from) break;
  }
  return records;
}
