import type { Entry, Event, Instance, Pass } from "../events.js";
import { isAtOrBelow } from "./check.js";

/** A pass, with what it has done so far. */
export interface PassLog extends Pass {
  entries: Entry[];
}

export function nameOf({ session, id }: Instance): string {
  return `${session} ${id}`;
}

export function hasEnded({ entries }: PassLog): boolean {
  return entries.some(({ type }) => type === "ended");
}

/** The passes of a history, by the lease under which they ran. */
export class Passes {
  readonly #logs = new Map<number, PassLog>();
  /** The latest pass at each `base` that has run under the session's latest lease. */
  readonly #held = new Map<string, Map<string, PassLog>>();

  observe(event: Event): void {
    if (event.type === "acquired") this.#held.set(event.session, new Map());
    if (event.type !== "noted") return;
    const { number, instance } = event.pass;
    const log = this.#logs.get(number) ?? { ...event.pass, entries: [] };
    log.entries.push(event.entry);
    this.#logs.set(number, log);
    this.#held.get(instance.session)?.set(instance.base, log);
  }

  logOf({ number }: Pass): PassLog {
    return this.#logs.get(number) as PassLog;
  }

  underLease(session: string): PassLog[] {
    return [...(this.#held.get(session)?.values() ?? [])];
  }

  /**
   * The passes under the session's lease whose callers have not ended. What the others ask for need not be recorded.
   */
  wanted(session: string): PassLog[] {
    const logs = this.underLease(session);
    const ended = logs.filter(hasEnded).map(({ instance }) => instance.base);
    return logs.filter(({ instance: { base } }) => !ended.some((above) => above !== base && isAtOrBelow(base, above)));
  }
}
