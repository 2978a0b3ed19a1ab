import { type Event, type History, type Instance, UNDO } from "../events.js";
import { type Check, isAtOrBelow } from "./check.js";
import { Durable, isNatural } from "./durable.js";
import { Mail, waitId } from "./mail.js";
import { hasEnded, nameOf, type PassLog } from "./passes.js";
import { Shapes } from "./shapes.js";

/** Once a worker has done all that it can, no session is interrupted, past a deadline, or waiting for an event that it has. */
export const noLostWakeUp: Check = (history, report) => {
  const durable = new Durable();
  const shapes = new Shapes();
  const mail = new Mail();
  const open = new OpenWaits();

  history.forEach((event, index) => {
    shapes.observe(event);
    mail.observe(event, index, durable.observe(event));
    open.observe(event, durable);
    if (event.type !== "settled" || !shapes.fits(event.session)) return;
    const { session, since, status, pending } = event;
    if (status === "running") report(index, `No worker has taken ${session} up.`);
    for (const { id, expiresAt = Infinity } of pending)
      if (expiresAt <= since) report(index, `${id} is still pending, ${since - expiresAt} ms after it expired.`);

    // A run that is being compensated has given up on its workflows.
    if (pending.some(({ args }) => JSON.stringify(args).includes("/compensation/"))) return;
    const waits = open.of(session);
    for (const { id, ref, latest } of waits) {
      if (latest <= since) report(index, `${ref} still waits, at least ${since - latest} ms past its deadline.`);
      const reader = mail.readers.get(id);
      const isOpen = (other: { id: string }): boolean => waits.some((wait) => wait.id === other.id);
      const letter = reader && mail.spareFor(reader, ({ ackAt }) => ackAt <= since, isOpen);
      if (letter) report(index, `${ref} still waits, though ${letter.id} has been acknowledged.`);
    }
  });
};

/** A child that its caller has stopped undoes its work without ever ending. */
function goesOn(log: PassLog): boolean {
  return !hasEnded(log) && !log.entries.some(({ ref }) => ref.endsWith(UNDO));
}

interface OpenWait {
  id: string;
  ref: string;
  /** Its deadline is no later than this. */
  latest: number;
}

/** The sleeps and waits that each body was left in when its run last came to rest, as far as that is certain. */
class OpenWaits {
  readonly #left = new Map<string, { instance: Instance; waits: OpenWait[] }>();
  /** By when each wait had been recorded. */
  readonly #begun = new Map<string, number>();
  /** By `ref`. A deploy may have changed the duration. */
  readonly #longest = new Map<string, number>();

  observe(event: History[number], { passes }: Durable): void {
    if (event.type === "noted") this.#note(event);
    if (event.type === "sent" && event.operation.request?.supersede) this.#forget(event.operation.session);
    if (event.type !== "written" || !event.rest) return;
    const { session, rest, at } = event;
    if (rest.status === "waiting" || rest.status === "paused") {
      if (isNatural(rest)) for (const log of passes.wanted(session).filter(goesOn)) this.#leave(log, at);
      return;
    }
    this.#forget(session);
    // A failed run that is resumed may drop a wait, and later begin it anew.
    for (const id of this.#begun.keys()) if (id.startsWith(`${session} `)) this.#begun.delete(id);
  }

  of(session: string): OpenWait[] {
    return [...this.#left.values()].flatMap(({ instance, waits }) => (instance.session === session ? waits : []));
  }

  #note({ pass: { instance }, entry }: Extract<Event, { type: "noted" }>): void {
    this.#left.delete(nameOf(instance));
    if (entry.type === "ended") this.#forget(instance.session, instance.base);
    if (entry.type === "asked" && entry.wait)
      this.#longest.set(entry.ref, Math.max(this.#longest.get(entry.ref) ?? 0, entry.wait.ms ?? Infinity));
  }

  #leave({ instance, entries }: PassLog, now: number): void {
    const over = new Set(entries.flatMap(({ type, ref }) => (type === "result" ? ref : [])));
    const waits = entries
      .filter((entry) => entry.type === "asked" && entry.wait && !over.has(entry.ref))
      .map(({ ref }) => {
        const id = waitId(instance, ref);
        const begun = this.#begun.get(id) ?? now;
        this.#begun.set(id, begun);
        return { id, ref, latest: begun + (this.#longest.get(ref) ?? Infinity) };
      });
    this.#left.set(nameOf(instance), { instance, waits });
  }

  #forget(session: string, base?: string): void {
    for (const [name, { instance }] of this.#left)
      if (instance.session === session && (base === undefined || isAtOrBelow(instance.base, base)))
        this.#left.delete(name);
  }
}
