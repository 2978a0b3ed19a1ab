import type { JournalRecord } from "@nonoka/core";
import { threadOf } from "@nonoka/core/internal";
import { IdleTime } from "./idle-time.js";
import { keepPreviews } from "./previews.js";
import { type Span, SpanFeed } from "./span-feed.js";

/** One row of an outline. */
export interface Entry {
  span: Span;
  parent: Entry | undefined;
  children: Entry[];
  /** The id of the call that started its sub-agent, or "" for the root. */
  thread: string;
  /** The positions of the records that have its content. */
  seqs: number[];
  /** A call's latest wait. */
  wait?: Span;
  /** When a root's run was last resumed, as a position. */
  resumedAt?: number;
  /** Its place among all the rows, as of the last look at `rows`. */
  index: number;
  /** How many characters of its details are kept. */
  characters: number;
}

/** The start of a map's item, whose steps have its key, and the mark of a failure that the run's ending tells. */
const BOOKKEEPING = ["w.map", "w.fail"];
/** What a span takes in memory without its texts, and what a character takes at most. */
const SPAN_BYTES = 700;
const CHARACTER_BYTES = 2;

/** A whole session's spans as a tree, with previews in the place of large content. */
export class Outline {
  /** How many records it has been given. */
  length = 0;
  /** About how much memory it takes. */
  bytes = 0;
  readonly idle = new IdleTime();
  /** The root's runs. */
  readonly runs: Entry[] = [];
  /** The endings of the root's runs that failed. */
  readonly failures: Entry[] = [];
  readonly #feed = new SpanFeed();
  readonly #roots: Entry[] = [];
  /** By span id. A turn only groups, so its id leads to its run, and that of a sleep leads to its step. */
  readonly #entries = new Map<string, Entry>();
  readonly #waiting = new Set<Entry>();
  #rows: Entry[] | undefined;

  /** In reading order: each entry, and then all that is below it. */
  get rows(): readonly Entry[] {
    this.#rows ??= flatten(this.#roots, []);
    return this.#rows;
  }

  get queuedMessages(): SpanFeed["queuedMessages"] {
    return this.#feed.queuedMessages;
  }

  find(id: string): Entry | undefined {
    return this.#entries.get(id);
  }

  indexOf(entry: Entry): number {
    return this.rows[entry.index] === entry ? entry.index : this.rows.indexOf(entry);
  }

  /** The calls whose wait is open. */
  get waiting(): Entry[] {
    for (const entry of this.#waiting) if (entry.wait?.end !== undefined) this.#waiting.delete(entry);
    return [...this.#waiting];
  }

  add(record: JournalRecord): void {
    this.length = record.seq + 1;
    this.idle.add(record);
    for (const span of this.#feed.add(record)) {
      if (span.kind === "tool" && BOOKKEEPING.includes(span.name)) continue;
      const characters = keepPreviews(span.details);
      const known = this.#entries.get(span.id);
      this.bytes += (known ? 0 : SPAN_BYTES) + CHARACTER_BYTES * (characters - (known?.characters ?? 0));
      if (known) {
        known.seqs.push(record.seq);
        known.characters = characters;
      } else this.#open(span, record, characters);
    }
    const run = this.runs.at(-1);
    if (run && record.type === "run_resumed") run.resumedAt = record.seq;
  }

  #open(span: Span, record: JournalRecord, characters: number): void {
    const parent = this.#entries.get(span.parentId ?? "");
    if (parent && span.kind === "wait") {
      parent.wait = span;
      this.#waiting.add(parent);
    }
    if (parent && (span.kind === "turn" || (span.kind === "wait" && ["timer", "event"].includes(span.name)))) {
      this.#entries.set(span.id, parent);
      return;
    }
    const seqs = span.kind === "ending" && parent ? [parent.span.seq, record.seq] : [record.seq];
    const entry: Entry = { span, parent, children: [], thread: threadOf(record), seqs, index: -1, characters };
    this.#entries.set(span.id, entry);
    (parent?.children ?? this.#roots).push(entry);
    this.#rows = undefined;
    if (entry.thread === "" && span.kind === "run") this.runs.push(entry);
    if (entry.thread === "" && span.kind === "ending" && span.status === "failed") this.failures.push(entry);
  }
}

/** Innermost first. */
export function ancestorsOf({ parent }: Entry): Entry[] {
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}

function flatten(entries: readonly Entry[], rows: Entry[]): Entry[] {
  for (const entry of entries) {
    entry.index = rows.push(entry) - 1;
    flatten(entry.children, rows);
  }
  return rows;
}
