import { type Entry, type Event, type Instance, type Rest, UNDO } from "../events.js";
import { isAtOrBelow } from "./check.js";
import { nameOf, Passes, type PassLog } from "./passes.js";

/** What a body is known to have done and seen, in order, by the type and `ref` of each entry. */
export type Facts = Map<string, Entry>;

export interface Sealed {
  instance: Instance;
  entry: Entry;
}

export function labelOf({ type, ref }: Pick<Entry, "type" | "ref">): string {
  return `${type} ${ref}`;
}

/**
 * Whether the run came to rest by itself. One that was stopped from outside may have seen things that it never
 * recorded.
 */
export function isNatural({ status, reason }: Rest): boolean {
  return status !== "cancelled" && status !== "running" && reason !== "crash_loop";
}

/**
 * What must have been recorded, told without reading a journal: all that a body had seen when it asked for something
 * that then had an effect, and all that it had seen when its run came to rest.
 */
export class Durable {
  readonly passes = new Passes();
  /** `acted`: how many of the facts an effect has rested on. */
  readonly #known = new Map<string, { instance: Instance; facts: Facts; acted: number }>();

  /** Gives the entries that the event has made durable. */
  observe(event: Event): Sealed[] {
    this.passes.observe(event);
    if (event.type === "effect") {
      const { session, args } = event.effect;
      const sealed = this.#actOn(session, args.ref);
      // Once an effect has been undone, a resume is free to take another branch than the one that led to it.
      if (args.ref.endsWith(UNDO)) for (const known of this.#inSession(session)) known.acted = 0;
      return sealed;
    }
    // To Nonoka, a retry is a person's word that the call did not happen.
    if (event.type === "decided" && event.insists) for (const known of this.#inSession(event.session)) known.acted = 0;
    if (event.type !== "written" || !event.rest) return [];
    const logs = isNatural(event.rest) ? this.passes.wanted(event.session) : [];
    const sealed = logs.flatMap((log) => this.#seal(log, log.entries.length));
    // A resume tries again what failed last, and may then go another way.
    if (event.rest.status === "failed")
      for (const known of this.#inSession(event.session)) known.facts = new Map([...known.facts].slice(0, known.acted));
    return sealed;
  }

  factsOf(instance: Instance): Facts {
    return this.#known.get(nameOf(instance))?.facts ?? new Map();
  }

  #actOn(session: string, ref: string): Sealed[] {
    return this.passes.underLease(session).flatMap((log) => {
      const at = log.entries.findLastIndex((entry) => entry.type === "asked" && isAtOrBelow(ref, entry.ref));
      if (at < 0) return [];
      const sealed = this.#seal(log, at + 1);
      const known = this.#of(log.instance);
      known.acted = Math.max(known.acted, [...known.facts.keys()].indexOf(labelOf(log.entries[at] as Entry)) + 1);
      return sealed;
    });
  }

  #seal({ instance, entries }: PassLog, length: number): Sealed[] {
    const { facts } = this.#of(instance);
    const added = entries.slice(0, length).filter((entry) => !facts.has(labelOf(entry)));
    for (const entry of added) facts.set(labelOf(entry), entry);
    return added.map((entry) => ({ instance, entry }));
  }

  #of(instance: Instance) {
    const known = this.#known.get(nameOf(instance)) ?? { instance, facts: new Map() as Facts, acted: 0 };
    this.#known.set(nameOf(instance), known);
    return known;
  }

  #inSession(session: string) {
    return [...this.#known.values()].filter(({ instance }) => instance.session === session);
  }
}
