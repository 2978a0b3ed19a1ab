/** A job that is done from time to time, and on demand, but never twice at once. */
export class Routine {
  readonly #job: () => Promise<void>;
  readonly #timer: NodeJS.Timeout | undefined;
  #current: Promise<void> | undefined;
  #next: Promise<void> | undefined;

  /** `job` must not reject. With a period, it is also done at once. */
  constructor(job: () => Promise<void>, everyMs: number | false) {
    this.#job = job;
    if (everyMs === false) return;
    this.#timer = setInterval(() => this.run(), everyMs);
    void this.run();
  }

  get isTimed(): boolean {
    return this.#timer !== undefined;
  }

  /** Joins the round that is under way, if there is one. */
  run(): Promise<void> {
    this.#current ??= Promise.resolve()
      .then(this.#job)
      .finally(() => {
        this.#current = undefined;
      });
    return this.#current;
  }

  /** A round that begins after this call. */
  runAfresh(): Promise<void> {
    if (!this.#current) return this.run();
    this.#next ??= this.#current.then(() => {
      this.#next = undefined;
      return this.run();
    });
    return this.#next;
  }

  unref(): void {
    this.#timer?.unref();
  }

  stop(): void {
    clearInterval(this.#timer);
  }
}
