import type { JournalRecord } from "@nonoka/core";
import type { Entry, Outline } from "./outline.js";
import { type Span, SpanFeed } from "./span-feed.js";

/** The details that people and models wrote. The rest are counts and codes, which every row would match. */
const SEARCHED = [
  ...["task", "text", "commentary", "reasoning", "refusal", "error", "message", "reason", "feedback"],
  ...["input", "args", "result", "notes", "data", "step", "event", "by", "sources", "vendorTools"],
];

/** The entries that hold the text, in reading order. It reads the whole journal, since an outline has only previews. */
export async function search(
  outline: Outline,
  records: AsyncIterable<JournalRecord>,
  text: string,
  signal: AbortSignal,
): Promise<Entry[]> {
  const wanted = fold(text);
  // It may be inside a string of the JSON, or have been copied from JSON that was laid out for reading.
  const inJson = [wanted, JSON.stringify(wanted).slice(1, -1), wanted.replace(/(":|,)\s+/g, "$1")];
  function holds(value: unknown): boolean {
    if (typeof value === "string") return fold(value).includes(wanted);
    const json = fold(JSON.stringify(value) ?? "");
    return value !== undefined && inJson.some((each) => json.includes(each));
  }
  const matches = ({ kind, name, details }: Span): boolean =>
    (["tool", "run", "handoff", "event"].includes(kind) && holds(name)) || SEARCHED.some((key) => holds(details[key]));

  const feed = new SpanFeed();
  const found = new Set<Entry | undefined>();
  for await (const record of records) {
    if (signal.aborted) break;
    for (const span of feed.add(record)) if (matches(span)) found.add(outline.find(span.id));
  }
  return outline.rows.filter((entry) => found.has(entry));
}

function fold(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}
