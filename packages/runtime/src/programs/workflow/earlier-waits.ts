/**
 * The waits that one `w` has open. A wait that has lost a `Promise.race` cannot be told from one that is still wanted.
 * So a later wait for the same event goes first, or a loop's first round would take the event of its third.
 */
export class EarlierWaits {
  /** By the event's name, oldest first. `at`: the body's position when it asked. */
  readonly #open = new Map<string, Set<{ at: number }>>();

  /** The priority of a wait that is asked for at this position. */
  priorityOf(name: string, at: number): number | undefined {
    const [oldest] = this.#open.get(name) ?? [];
    return oldest && oldest.at < at ? at : undefined;
  }

  add(name: string, at: number, result: Promise<unknown>): void {
    const wait = { at };
    const open = this.#open.get(name) ?? new Set();
    const close = (): void => {
      open.delete(wait);
      if (open.size === 0) this.#open.delete(name);
    };
    this.#open.set(name, open.add(wait));
    result.then(close, close);
  }
}
