import type { ContentPart, JournalRecord, Json, SpanKind, Termination, TraceSpan } from "@nonoka/core";
import { type RecordFields, TraceBuilder, threadOf } from "@nonoka/core/internal";

/** A span of the trace, or the `ending` of a run. A resume reopens a run's own span, and its endings stay. */
export type Span = Omit<TraceSpan, "kind"> & { kind: SpanKind | "ending" };

/** Follows a journal through the trace, and keeps only the spans that are open. */
export class SpanFeed {
  readonly #builder = new TraceBuilder("");
  readonly #calls = new Map<string, Span>();
  /** By thread. */
  readonly #runs = new Map<string, Span>();

  get queuedMessages(): RecordFields["message_received"][] {
    return this.#builder.queue.messages;
  }

  /** Returns the spans that the record opened or gave content to. Later records change the same objects. */
  add(record: JournalRecord): Span[] {
    this.#builder.add(record);
    const spans: Span[] = this.#builder.trace.spans.splice(0);
    for (const span of spans) {
      if (span.kind === "run") this.#runs.set(threadOf(record), span);
      if (span.kind === "tool" && span.end === undefined) this.#calls.set(span.id, span);
    }
    if ("callId" in record) {
      const call = this.#calls.get(record.callId);
      if (call && !spans.includes(call)) spans.push(call);
      if (record.type === "tool_finished") for (const open of [this.#calls, this.#runs]) open.delete(record.callId);
    }
    const run = record.type === "run_ended" && this.#runs.get(threadOf(record));
    if (run) spans.push(...takeEnding(run, record));
    for (const [index, span] of spans.entries()) Object.assign(span.details, contentOf(span, record, index));
    return spans;
  }
}

/** A completed run needs no ending, unless it has a result that no reply or call shows. */
function takeEnding({ id, name, status, details }: Span, { seq, at, path }: JournalRecord): Span[] {
  const { result } = details;
  const { reason, message } = (details.termination ?? {}) as Partial<Termination>;
  details.result = undefined;
  if (status === "completed" && (details.paradigm !== "workflow" || path?.length)) return [];
  const ending = { id: `ending-${seq}`, parentId: id, name, seq, start: at, end: at, status };
  return [{ ...ending, kind: "ending", details: { reason, message, result } }];
}

/** What a reader of the conversation is shown, and a trace leaves out. */
function contentOf({ kind }: Span, record: JournalRecord, index: number): Span["details"] {
  if (record.type === "run_started") return { source: record.prompt?.source, media: mediaOf(record.prompt?.content) };
  if (record.type === "messages_delivered") return { media: mediaOf(record.messages[index]?.message.content) };
  if (record.type === "tool_finished" && kind === "tool") return { media: mediaOf(record.output.media) };
  if (record.type !== "model_replied" || kind !== "model") return {};
  const reasoning = record.message.content.flatMap((part) => (part.type === "reasoning" ? part.text : [])).join("");
  return { reasoning: reasoning || undefined, refusal: record.refusal };
}

function mediaOf(content: string | readonly ContentPart[] | undefined): Json | undefined {
  const media = typeof content === "object" ? content.filter(({ type }) => type !== "text") : [];
  return media.length > 0 ? (media as unknown as Json) : undefined;
}
