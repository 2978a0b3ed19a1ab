import type { JournalRecord } from "@nonoka/core";

interface Gap {
  start: number;
  end: number;
}

/** The shares of the working time that one fold takes, and that all take together. */
const FOLD_SHARE = 0.1;
const ALL_FOLDS_SHARE = 0.5;
/** A silence this long is folded even if no record says why. */
const LONG_SILENCE_MS = 3_600_000;

/** Time along the waterfall, in which a long stretch with no process at work is folded to a narrow band. */
export class TimeScale {
  readonly start: number;
  readonly end: number;
  readonly folds: readonly Gap[];
  readonly #idle: Gap[] = [];
  readonly #foldMs: number;

  /** `open` is given if the run is not over, and the axis goes on to now. */
  constructor(records: readonly JournalRecord[], start: number, open?: { now: number; isLive: boolean }) {
    const last = records.at(-1)?.at ?? start;
    this.start = start;
    this.end = Math.max(last, open?.now ?? last);
    for (const [index, record] of records.entries()) {
      const next = records[index + 1];
      const gap = { start: record.at, end: next?.at ?? this.end };
      const isIdle = next ? isRest(record) || next.type === "run_resumed" : !open?.isLive;
      if (gap.end > gap.start && (isIdle || gap.end - gap.start > LONG_SILENCE_MS)) this.#idle.push(gap);
    }
    const workMs = Math.max(this.workMs(start, this.end), 1);
    this.folds = this.#idle.filter((gap) => gap.end - gap.start > workMs * FOLD_SHARE);
    this.#foldMs = workMs * Math.min(FOLD_SHARE, ALL_FOLDS_SHARE / this.folds.length);
  }

  /** From 0 to 100. */
  percent(at: number): number {
    return Math.min(Math.max((100 * this.#fold(at)) / (this.#fold(this.end) || 1), 0), 100);
  }

  /** The time between two moments, without that in which nothing was at work. */
  workMs(from: number, to: number): number {
    return this.#idle.reduce((ms, gap) => ms - overlap(gap, from, to), Math.max(to - from, 0));
  }

  #fold(at: number): number {
    const saved = (gap: Gap): number => overlap(gap, this.start, at) * (1 - this.#foldMs / (gap.end - gap.start));
    return this.folds.reduce((ms, gap) => ms - saved(gap), at - this.start);
  }
}

function isRest({ type, path }: JournalRecord): boolean {
  return (
    type === "run_paused" ||
    type === "run_waiting" ||
    type === "run_suspended" ||
    (type === "run_ended" && !path?.length)
  );
}

function overlap({ start, end }: Gap, from: number, to: number): number {
  return Math.max(Math.min(end, to) - Math.max(start, from), 0);
}
