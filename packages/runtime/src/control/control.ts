import { setMaxListeners } from "node:events";
import type { Awaitable } from "@nonoka/core";
import { Stop, type StopCause } from "./stop.js";

/** When several causes arise, the weightiest decides how the run ends. */
const WEIGHT: Record<StopCause["kind"], number> = { pause: 0, timeout: 1, suspend: 2, fail: 3, cancel: 4, lost: 5 };

type Waiter = { reject: (stop: unknown) => void; graceMs: number; timer: NodeJS.Timeout | undefined };

/** Carries a stop to everything that a run is waiting for: models, tools, sub-agents and retry waits. */
export class Control {
  readonly signal: AbortSignal;
  stop: Stop | undefined;
  aborted = false;
  readonly #controller = new AbortController();
  /** Told of any stop: sleeps and derived controls. */
  readonly #followers = new Set<() => void>();
  readonly #waits: Waiter[] = [];

  /** The run's own control, which all that are derived from it follow. */
  readonly root: Control;

  constructor(root?: Control) {
    this.root = root ?? this;
    this.signal = this.#controller.signal;
    setMaxListeners(0, this.signal);
  }

  /** Nothing new starts, and work under way may finish. */
  request(stop: Stop): void {
    if (!this.stop || WEIGHT[stop.why.kind] > WEIGHT[this.stop.why.kind]) this.stop = stop;
    for (const wake of [...this.#followers]) wake();
  }

  /** Work under way is told to give up, too. */
  abort(stop: Stop): void {
    this.aborted = true;
    this.request(stop);
    for (const wait of this.#waits) this.#startGrace(wait);
    // Not the stop itself: work that two runs share would carry it from one into the other.
    this.#controller.abort(new DOMException(this.stop?.message, "AbortError"));
  }

  check(): void {
    if (this.stop) throw this.stop;
  }

  /** Waits for work that may ignore the signal, and throws the stop if it is still going `graceMs` after an abort. */
  until<T>(work: Awaitable<T>, graceMs = 0): Awaitable<T> {
    if (!isThenable(work)) return work;
    return new Promise((resolve, reject) => {
      const wait: Waiter = { reject, graceMs, timer: undefined };
      this.#waits.push(wait);
      if (this.aborted) this.#startGrace(wait);
      Promise.resolve(work).then(
        (value) => resolve(this.#leave(wait, value)),
        (error) => reject(this.#leave(wait, error)),
      );
    });
  }

  #startGrace(wait: Waiter): void {
    wait.timer ??= setTimeout(() => wait.reject(this.stop), wait.graceMs);
  }

  #leave<T>(wait: Waiter, outcome: T): T {
    clearTimeout(wait.timer);
    const last = this.#waits.pop() as Waiter;
    if (last !== wait) this.#waits[this.#waits.indexOf(wait)] = last;
    return outcome;
  }

  /** Throws as soon as a stop is requested. */
  async sleep(ms: number): Promise<void> {
    this.check();
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        this.#followers.delete(wake);
        clearTimeout(timer);
        resolve();
      };
      const timer = setTimeout(wake, ms);
      this.#followers.add(wake);
    });
    this.check();
  }

  /** Runs work under a control that follows this one, and also aborts after `timeoutMs`. */
  within<T>(timeoutMs: number | undefined, work: (control: Control) => Promise<T>): Promise<T> {
    if (timeoutMs === undefined) return work(this);
    return this.#derived(true, (inner) => {
      const timer = setTimeout(() => inner.abort(new Stop({ kind: "timeout" })), timeoutMs);
      return work(inner).finally(() => clearTimeout(timer));
    });
  }

  /** For what a running tool does on its way: it may finish, as the tool may, when the run is only being suspended. */
  throughSuspension<T>(work: (control: Control) => Promise<T>): Promise<T> {
    return this.#derived(false, work);
  }

  async #derived<T>(heedsSuspension: boolean, work: (control: Control) => Promise<T>): Promise<T> {
    const inner = new Control(this.root);
    const follow = (): void => {
      if (!this.stop) return;
      if (this.aborted) inner.abort(this.stop);
      else if (heedsSuspension || this.stop.why.kind !== "suspend") inner.request(this.stop);
    };
    this.#followers.add(follow);
    follow();
    try {
      return await work(inner);
    } finally {
      this.#followers.delete(follow);
    }
  }
}

export function isThenable<T>(work: Awaitable<T>): work is PromiseLike<T> {
  return typeof (work as Partial<PromiseLike<T>> | undefined)?.then === "function";
}
