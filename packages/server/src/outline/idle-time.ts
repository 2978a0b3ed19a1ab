import type { JournalRecord } from "@nonoka/core";

export interface Period {
  start: number;
  end: number;
}

/** A silence this long is idle even if no record says why. */
const LONG_SILENCE_MS = 3_600_000;

/** The periods in which no process was at work on a session. */
export class IdleTime {
  /** In order. `before` is the length of all the earlier ones together. */
  readonly #periods: (Period & { before: number })[] = [];
  #isAtRest = false;
  #lastAt: number | undefined;

  /** The time of the last record. */
  get lastAt(): number {
    return this.#lastAt ?? 0;
  }

  add({ type, at, path }: JournalRecord): void {
    const start = this.#lastAt ?? at;
    if (at > start && (this.#isAtRest || type === "run_resumed" || at - start > LONG_SILENCE_MS))
      this.#periods.push({ start, end: at, before: this.#upTo(start) });
    if (type === "run_started" || type === "run_resumed") this.#isAtRest = false;
    if (["run_paused", "run_waiting", "run_suspended"].includes(type) || (type === "run_ended" && !path?.length))
      this.#isAtRest = true;
    // The clocks of two processes may differ.
    this.#lastAt = Math.max(start, at);
  }

  /** The time since the last record is idle too, unless a process holds the session. */
  workMs({ start, end: given }: Period, isLive: boolean): number {
    const end = isLive ? given : Math.min(given, this.lastAt);
    return Math.max(end - start - (this.#upTo(end) - this.#upTo(start)), 0);
  }

  within({ start, end }: Period, isLive: boolean): Period[] {
    const recorded = this.#periods.slice(Math.max(this.#countBefore(start) - 1, 0), this.#countBefore(end));
    return [...recorded, ...(isLive ? [] : [{ start: this.lastAt, end }])]
      .map((period) => ({ start: Math.max(period.start, start), end: Math.min(period.end, end) }))
      .filter((period) => period.end > period.start);
  }

  #upTo(at: number): number {
    const last = this.#periods[this.#countBefore(at) - 1];
    return last ? last.before + Math.min(last.end, at) - last.start : 0;
  }

  #countBefore(at: number): number {
    let [low, high] = [0, this.#periods.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#periods[middle] as Period).start < at) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
