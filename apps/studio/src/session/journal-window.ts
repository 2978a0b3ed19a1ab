import type { JournalRecord, RunEvent, TraceSpan } from "@nonoka/core";
import { LastPage, PAGE_BYTES, TraceBuilder } from "@nonoka/core/internal";

export const PAGE = 300;
const MAX_PAGES = 4;

/** A stretch of a journal with no gap, its spans, and what is being said at its end. */
export class JournalWindow {
  readonly records: JournalRecord[] = [];
  /** The reply that is being written, by the call that started its thread. The root's is under "". */
  readonly drafts = new Map<string, string>();
  /** Each call's last word of progress. */
  readonly progress = new Map<string, string>();
  /** Each finished call's record, for what its span leaves out. */
  readonly results = new Map<string, JournalRecord<"tool_finished">>();
  readonly #builder = new TraceBuilder("");
  #characters = 0;

  constructor(records: readonly JournalRecord[]) {
    for (const record of records) this.add(record);
  }

  get spans(): readonly TraceSpan[] {
    return this.#builder.trace.spans;
  }

  /** Those of the waits that began in this stretch. */
  get awaitedEvents(): string[] {
    const open = this.spans.filter(({ kind, end }) => kind === "wait" && end === undefined);
    return [...new Set(open.flatMap(({ details }) => (typeof details.event === "string" ? details.event : [])))];
  }

  get from(): number {
    return this.records[0]?.seq ?? 0;
  }

  /** The position after the last record. */
  get to(): number {
    return this.from + this.records.length;
  }

  recordAt(seq: number): JournalRecord | undefined {
    return this.records[seq - this.from];
  }

  /** This window, or its last page if it has grown too long or too large. */
  bounded(): JournalWindow {
    const { length } = this.records;
    if (length <= 1 || (length <= MAX_PAGES * PAGE && this.#characters <= MAX_PAGES * PAGE_BYTES)) return this;
    const page = new LastPage<JournalRecord>();
    for (const record of this.records.slice(-PAGE)) page.add(record);
    return new JournalWindow(page.items);
  }

  add(event: RunEvent): void {
    const thread = event.path?.at(-1) ?? "";
    if (event.type === "text_delta") this.drafts.set(thread, (this.drafts.get(thread) ?? "") + event.text);
    if (["reset", "model_replied", "model_failed"].includes(event.type)) this.drafts.delete(thread);
    if (event.type === "tool_progress") this.progress.set(event.callId, event.message);
    if (event.type === "tool_finished") this.results.set(event.callId, event);
    if (!("seq" in event)) return;
    this.records.push(event);
    this.#characters += JSON.stringify(event).length;
    this.#builder.add(event);
  }
}
