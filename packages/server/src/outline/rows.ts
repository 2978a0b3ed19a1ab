import { hasEnded } from "@nonoka/core/internal";
import type { SessionInfo } from "@nonoka/runtime";
import type { z } from "zod";
import type { Period } from "./idle-time.js";
import { ancestorsOf, type Entry, type Outline } from "./outline.js";
import { withPreviews } from "./previews.js";
import type { row, timeAxis } from "./schemas.js";

type Row = z.infer<typeof row>;

/** An idle period is worth folding if it is longer than this share of the work. */
const FOLD_SHARE = 0.1;
const MAX_FOLDS = 100;

/** Describes an outline's entries as they stand, which also depends on whether a process holds the session. */
export class RowReader {
  readonly #outline: Outline;
  readonly #isLive: boolean;
  /** Where an open span ends for now. */
  readonly #now: number;
  /** The entries that have an open wait below them. */
  readonly #blocked: Set<Entry>;

  constructor(outline: Outline, { status, interrupted }: SessionInfo) {
    this.#outline = outline;
    this.#isLive = status === "running" && !interrupted;
    this.#now = Math.max(hasEnded(status) ? 0 : Date.now(), outline.idle.lastAt);
    this.#blocked = new Set(outline.waiting.flatMap(ancestorsOf));
  }

  /**
   * The journal also says "running" of what a dead process had begun, and of a sub-agent that has paused. It leaves a
   * wait open when its run fails.
   */
  statusOf(entry: Entry): string | undefined {
    const { kind, status, end } = entry.span;
    if (!["tool", "run", "wait"].includes(kind) || end !== undefined) return status;
    const hasRunEnded = ancestorsOf(entry).some(({ span }) => span.end !== undefined);
    if (hasRunEnded) return kind === "tool" && !status ? "not_run" : "stopped";
    if (kind === "wait") return status;
    if (status !== "running" || this.#isLive) return status ?? "queued";
    return this.#blocked.has(entry) ? "waiting" : "stopped";
  }

  describe(entry: Entry): Row {
    const { id, kind, name, seq, end, details } = entry.span;
    const { wait, thread } = entry;
    const ancestors = ancestorsOf(entry);
    // A call's time begins once it has been approved. The wait has a row of its own.
    const start = (wait?.status === "approve" && wait.end) || entry.span.start;
    return {
      ...{ id, kind, name, seq, start, end, thread, ...withPreviews(details) },
      status: this.statusOf(entry),
      depth: ancestors.length,
      nesting: ancestors.filter(({ span }) => span.kind === "tool").length,
      isStep: (kind === "tool" && entry.parent?.span.details.paradigm === "workflow") || undefined,
      workMs: this.#outline.idle.workMs({ start, end: end ?? this.#now }, this.#isLive),
      wait: wait && { kind: wait.name, start: wait.start, end: wait.end, ...withPreviews(wait.details).details },
    };
  }

  /** The time that some rows cover. One whose own rows go on beyond them does not stretch it. */
  axisOf(entries: readonly Entry[]): z.infer<typeof timeAxis> {
    const last = entries.at(-1);
    const next = last && this.#outline.rows[this.#outline.indexOf(last) + 1];
    const goingOn = new Set(next ? ancestorsOf(next) : []);
    const starts = entries.map(({ span }) => span.start);
    const ends = entries.map((entry) => (goingOn.has(entry) ? entry.span.start : (entry.span.end ?? this.#now)));
    const period: Period = last ? { start: Math.min(...starts), end: Math.max(...ends) } : { start: 0, end: 0 };
    const { idle } = this.#outline;
    const workMs = idle.workMs(period, this.#isLive);
    const folds = idle
      .within(period, this.#isLive)
      .filter(({ start, end }) => end - start > workMs * FOLD_SHARE)
      .sort((a, b) => b.end - b.start - (a.end - a.start))
      .slice(0, MAX_FOLDS);
    return { ...period, workMs, folds };
  }
}
