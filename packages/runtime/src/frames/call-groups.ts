import type { Call } from "@nonoka/core/internal";

/** Calls by key, each key's in the order in which they were added. Most keys have one, which then needs no set. */
export class CallGroups {
  readonly #groups = new Map<string, Call | Set<Call>>();

  get isEmpty(): boolean {
    return this.#groups.size === 0;
  }

  add(key: string, call: Call): void {
    const group = this.#groups.get(key);
    if (group instanceof Set) group.add(call);
    else this.#groups.set(key, group ? new Set([group, call]) : call);
  }

  get(key: string): Iterable<Call> {
    const group = this.#groups.get(key);
    return group instanceof Set ? group : group ? [group] : [];
  }

  has(key: string, call: Call): boolean {
    const group = this.#groups.get(key);
    return group instanceof Set ? group.has(call) : group === call;
  }

  delete(key: string, call: Call): void {
    const group = this.#groups.get(key);
    const isLast = group instanceof Set ? group.delete(call) && group.size === 0 : group === call;
    if (isLast) this.#groups.delete(key);
  }

  some(fits: (call: Call) => boolean): boolean {
    for (const key of this.#groups.keys()) for (const call of this.get(key)) if (fits(call)) return true;
    return false;
  }

  all(): Call[] {
    return [...this.#groups.values()].flatMap((group) => (group instanceof Set ? [...group] : group));
  }
}
