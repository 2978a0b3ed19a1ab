import { NonokaError } from "@nonoka/core";
import type { SessionInfo } from "../sessions/list.js";

const MAX_DELAY_MS = 5 * 60_000;
const MAX_REMEMBERED = 10_000;

/** The sessions that a worker could not resume. Each is tried less and less often, until it changes. */
export class ResumeBackoff {
  readonly #firstDelayMs: number;
  /** The oldest comes first. */
  readonly #bySession = new Map<string, { length: number; delayMs: number; dueAt: number }>();

  constructor(firstDelayMs: number) {
    this.#firstDelayMs = firstDelayMs;
  }

  isDue({ id, length }: SessionInfo): boolean {
    const last = this.#bySession.get(id);
    return last?.length !== length || performance.now() >= last.dueAt;
  }

  add({ id, length }: SessionInfo, error: unknown): void {
    // An outage is no fault of the session's.
    if (error instanceof NonokaError && error.code === "store_unavailable") return;
    const last = this.#bySession.get(id);
    const delayMs = last?.length === length ? Math.min(last.delayMs * 2, MAX_DELAY_MS) : this.#firstDelayMs / 2;
    this.#bySession.delete(id);
    this.#bySession.set(id, { length, delayMs, dueAt: performance.now() + delayMs });
    const [oldest = id] = this.#bySession.keys();
    if (this.#bySession.size > MAX_REMEMBERED) this.#bySession.delete(oldest);
  }
}
