import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { redact, type Trace, type TraceSpan } from "@nonoka/core";
import { TraceBuilder } from "@nonoka/core/internal";
import type { StoreReads } from "../journal/outages.js";
import { JournalReader } from "../journal/reader.js";

/** The records to trace, `[start, end)`, and the position from which their spans are wanted. */
export interface TraceRange {
  start?: number | undefined;
  end?: number | undefined;
  from?: number | undefined;
}

/** A trace has the spans that begin in this much of the journal. */
const PAGE_CHARACTERS = 16 * 1024 * 1024;
const SPANS_BETWEEN_YIELDS = 500;

/** One page of a trace, with credentials redacted. */
export async function readTrace(reads: StoreReads, sessionId: string, range: TraceRange): Promise<Trace> {
  const { start = 0, end = Infinity, from = 0 } = range;
  const reader = new JournalReader(reads, sessionId);
  const builder = new TraceBuilder(sessionId);
  const kept: TraceSpan[] = [];
  let skipped = 0;
  let isFull = false;
  let next: number | undefined;
  for await (const page of reader.pages(start)) {
    for (const record of page) if (record.seq < end) builder.add(record);
    // Later records still end the spans that are kept, and count towards the totals.
    const begun = builder.trace.spans.splice(0).filter(({ seq }) => seq >= from);
    if (isFull) next ??= begun[0]?.seq;
    else for (const span of begun) kept.push(span);
    if (kept.length === 0) skipped = reader.characters;
    isFull = reader.characters - skipped > PAGE_CHARACTERS;
    if ((page.at(-1)?.seq ?? end) >= end) break;
  }
  for (const [index, span] of kept.entries()) {
    kept[index] = redact(span);
    if ((index + 1) % SPANS_BETWEEN_YIELDS === 0) await yieldToEventLoop();
  }
  return { ...redact(builder.trace), sessionId, spans: kept, ...(next !== undefined && { next }) };
}
