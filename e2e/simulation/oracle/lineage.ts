import type { Event } from "../events.js";

/** Which session is a fork of which, and how much of its originals' effects a fork can be expected to know. */
export class Lineage {
  readonly #forks = new Map<string, { original: string; index: number }>();
  readonly #deleted = new Set<string>();
  readonly #requests = new Set<string>();
  /** When each session's latest run was first driven. */
  readonly #runBegan = new Map<string, number>();

  observe(event: Event, index: number): void {
    if (event.type === "forked") this.#forks.set(event.session, { original: event.original, index });
    if (event.type === "deleted") this.#deleted.add(event.session);
    if (event.type !== "sent") return;
    const { session, method, request } = event.operation;
    if (
      request
        ? !this.#requests.has(request.id)
        : (method === "resume" || method === "send") && !this.#runBegan.has(session)
    )
      this.#runBegan.set(session, index);
    if (request) this.#requests.add(request.id);
  }

  /**
   * The sessions that this one was forked from, each with the position in the history up to which its effects count. An
   * original's effects stop counting once the fork's run is under way, since the fork's call may have come first. For a
   * deleted original, only those from before the fork count.
   */
  originalsOf(session: string): Map<string, number> {
    const originals = new Map<string, number>();
    let until = this.#runBegan.get(session) ?? Infinity;
    for (let fork = this.#forks.get(session); fork; fork = this.#forks.get(fork.original)) {
      if (this.#deleted.has(fork.original)) until = Math.min(until, fork.index);
      originals.set(fork.original, until);
    }
    return originals;
  }
}
