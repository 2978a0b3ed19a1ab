import { type CheckpointStore, redact, type Trace } from "@nonoka/core";
import { TraceBuilder } from "@nonoka/core/internal";
import { JournalReader } from "../journal/reader.js";

/** The trace of the records in `[from, to)`, with credentials redacted. */
export async function readTrace(store: CheckpointStore, sessionId: string, from = 0, to = Infinity): Promise<Trace> {
  const builder = new TraceBuilder(sessionId);
  for await (const page of new JournalReader(store, sessionId).pages(from)) {
    for (const record of page) if (record.seq < to) builder.add(record);
    if ((page.at(-1)?.seq ?? to) >= to) break;
  }
  return { ...redact(builder.trace), sessionId };
}
