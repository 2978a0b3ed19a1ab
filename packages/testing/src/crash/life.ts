import { AsyncLocalStorage } from "node:async_hooks";
import { NonokaError } from "@nonoka/core";

/** A commit, or a call on something `crashable`. */
export type Place = "commit" | "call";

/** `before`: the process dies with the thing undone. `after`: it dies before it hears that the thing was done. */
export interface CrashPoint {
  place: Place;
  number: number;
  when: "before" | "after";
}

export type Death = { sessionId: string; lines: readonly string[] } | { callee: string };

/** Work keeps the life that it began in, so a dead process's tools stay dead while the next process runs. */
const lives = new AsyncLocalStorage<Life>();
let isTracked = false;

/** Tracking slows every promise in the process, so it is off until something needs `Life.current`. */
export function trackLives(): void {
  isTracked = true;
}

/** One simulated process, up to its crash point. */
export class Life {
  readonly passed: Record<Place, number> = { commit: 0, call: 0 };
  death: Death | undefined;
  readonly #point: CrashPoint | undefined;
  readonly #ended = new AbortController();

  constructor(point: CrashPoint | undefined) {
    this.#point = point;
  }

  static current(): Life | undefined {
    return lives.getStore();
  }

  /** For its runs, so that a Runner which is dead neither retries a tool nor asks its `recover`. */
  get signal(): AbortSignal {
    return this.#ended.signal;
  }

  run<T>(work: () => T): T {
    return isTracked ? lives.run(this, work) : work();
  }

  /** Counts one more such place, and tells on which side of it the process is to die, if on either. */
  reach(place: Place): CrashPoint["when"] | undefined {
    this.assertAlive();
    const number = ++this.passed[place];
    return this.#point?.place === place && this.#point.number === number ? this.#point.when : undefined;
  }

  die(death: Death): never {
    this.death ??= death;
    // A commit that fails stops the run by itself.
    if ("callee" in death) this.#ended.abort();
    throw crashed();
  }

  assertAlive(): void {
    if (this.death) throw crashed();
  }
}

function crashed(): NonokaError {
  return new NonokaError("store_unavailable", "The process has been crashed.");
}
