import { NonokaError } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import type { Logger } from "../observe/scope.js";

/** Another process got there first, or this one is stopping. */
const HARMLESS = ["session_busy", "session_not_found", "lease_lost", "runner_closed"];
const REPEAT_AFTER_MS = 10 * 60_000;
const MAX_REMEMBERED = 1000;

/** Tells a worker's logger what has gone wrong. */
export class Reporter {
  readonly #logger: Pick<Logger, "error">;
  readonly #reportedAt = new Map<string, number>();
  #isSilenced = false;

  constructor(logger: Pick<Logger, "error">) {
    this.#logger = logger;
  }

  /** Returns whether there was anything to report. */
  report(message: string, error: unknown, sessionId?: string): boolean {
    if (this.#isSilenced || (error instanceof NonokaError && HARMLESS.includes(error.code))) return false;
    try {
      this.#logger.error({ sessionId, error: messageOf(error) }, message);
    } catch {
      // A broken logger has nowhere to be reported, and must not stop the worker.
    }
    return true;
  }

  /** For what would otherwise be said at every poll. */
  reportNowAndThen(message: string, error: unknown): void {
    const key = `${message} ${messageOf(error)}`;
    if (performance.now() - (this.#reportedAt.get(key) ?? -Infinity) < REPEAT_AFTER_MS) return;
    if (this.#reportedAt.size >= MAX_REMEMBERED) this.#reportedAt.clear();
    this.#reportedAt.set(key, performance.now());
    this.report(message, error);
  }

  silence(): void {
    this.#isSilenced = true;
  }
}
