/** The real one, since the simulation replaces it. */
const { nextTick } = process;

/** A simulated process, as far as its timers go. */
export interface Owner {
  readonly isDead: boolean;
}

export interface Timer {
  at: number;
  readonly fire: () => void;
  readonly owner: Owner | undefined;
  readonly everyMs: number | undefined;
}

/**
 * Virtual time. One timer fires at a time, and all the promises and ticks that it sets off settle before the next. So whatever
 * runs belongs to the owner of the last timer, and a dead process's timers can be dropped, as the system would.
 */
export class Clock {
  now = 0;
  /** The process that is running. */
  owner: Owner | undefined;
  /** How many `process.nextTick` callbacks have run. */
  ticks = 0;
  /** Latest first. */
  readonly #timers: Timer[] = [];

  schedule(ms: number, fire: () => void, owner: Owner | undefined, everyMs?: number): Timer {
    const timer = { at: this.now + Math.ceil(ms), fire, owner, everyMs };
    this.#insert(timer);
    return timer;
  }

  cancel(timer: Timer): void {
    const index = this.#timers.indexOf(timer);
    if (index >= 0) this.#timers.splice(index, 1);
  }

  /** When the next timer of a process is due, if it has any. */
  nextOf(owner: Owner): number | undefined {
    return owner.isDead ? undefined : this.#timers.findLast((timer) => timer.owner === owner)?.at;
  }

  sleep(ms: number, owner?: Owner): Promise<void> {
    return new Promise((resolve) => this.schedule(ms, resolve, owner));
  }

  /** Moves time on until `work` has settled. */
  async run<Result>(work: Promise<Result>): Promise<Result> {
    let isSettled = false;
    const settle = (): void => {
      isSettled = true;
    };
    work.then(settle, settle);
    // A tick that is asked for from a promise job comes only once there are no more such jobs.
    await undefined;
    for (;;) {
      const { ticks } = this;
      await new Promise((resolve) => nextTick(resolve));
      // Another tick has run beside this one, and what it has set off is still going.
      if (this.ticks !== ticks) continue;
      if (isSettled) return work;
      this.#fireNext();
    }
  }

  #fireNext(): void {
    let timer = this.#timers.pop();
    while (timer?.owner?.isDead) timer = this.#timers.pop();
    if (!timer) throw new Error("The simulation waits for something that is not on its clock.");
    this.now = timer.at;
    this.owner = timer.owner;
    if (timer.everyMs !== undefined) {
      timer.at += Math.max(1, Math.ceil(timer.everyMs));
      this.#insert(timer);
    }
    timer.fire();
  }

  #insert(timer: Timer): void {
    let index = this.#timers.length;
    while (index > 0 && (this.#timers[index - 1] as Timer).at <= timer.at) index--;
    this.#timers.splice(index, 0, timer);
  }
}
