import type { History, Instance } from "../events.js";
import type { Sealed } from "./durable.js";
import { nameOf } from "./passes.js";

/** An event that has been sent with `signal`. */
export interface Letter {
  id: string;
  session: string;
  name: string;
  /** Where in the history it was first sent, and where and when it was first acknowledged. */
  sentIndex: number;
  ackIndex: number;
  ackAt: number;
}

/** A wait for an event. */
export interface Reader {
  id: string;
  session: string;
  name: string;
  /** It has had a result, or a write has followed its request. */
  mayHaveTaken: boolean;
  /** How it ended is durable. */
  isOver: boolean;
}

export function waitId(instance: Instance, ref: string): string {
  return `${nameOf(instance)} ${ref}`;
}

/** The events that have been sent, the waits for them, and which wait is known to have taken which. */
export class Mail {
  readonly letters = new Map<string, Letter>();
  readonly readers = new Map<string, Reader>();
  /** By session and event id, since a fork takes its original's events again. */
  readonly #takers = new Map<string, string>();
  /** The waits that each process has asked for since its last write. */
  readonly #unwritten = new Map<number, Reader[]>();

  observe(event: History[number], index: number, sealed: readonly Sealed[]): void {
    if ((event.type === "sent" || event.type === "replied") && event.operation.event) {
      const { session, event: sent } = event.operation;
      const letter = this.letters.get(sent.id) ?? {
        ...sent,
        session,
        sentIndex: index,
        ackIndex: Infinity,
        ackAt: Infinity,
      };
      this.letters.set(sent.id, letter);
      if (event.type === "replied" && event.reply.status === "returned" && letter.ackIndex === Infinity)
        Object.assign(letter, { ackIndex: index, ackAt: event.at });
    }
    if (event.type === "noted" && event.entry.type === "asked" && event.entry.wait?.event) {
      const { instance, process } = event.pass;
      const id = waitId(instance, event.entry.ref);
      const reader = this.readers.get(id) ?? {
        id,
        session: instance.session,
        name: event.entry.wait.event,
        mayHaveTaken: false,
        isOver: false,
      };
      this.readers.set(id, reader);
      this.#unwritten.set(process, [...(this.#unwritten.get(process) ?? []), reader]);
    }
    if (event.type === "written" && event.records > 0)
      for (const reader of this.#unwritten.get(event.process) ?? []) reader.mayHaveTaken = true;
    if (event.type === "noted" && event.entry.type === "result") {
      const reader = this.readers.get(waitId(event.pass.instance, event.entry.ref));
      if (reader) reader.mayHaveTaken = true;
      // Another body of the process may have been given an event that it has yet to see.
      for (const other of this.#unwritten.get(event.pass.process) ?? [])
        if (!other.id.startsWith(`${nameOf(event.pass.instance)} `)) other.mayHaveTaken = true;
    }
    for (const { instance, entry } of sealed) {
      const reader = this.readers.get(waitId(instance, entry.ref));
      if (!reader || entry.type !== "result") continue;
      reader.isOver = true;
      if (this.letters.has(entry.value)) this.#takers.set(`${instance.session} ${entry.value}`, reader.id);
    }
  }

  takerOf(session: string, id: string): string | undefined {
    return this.#takers.get(`${session} ${id}`);
  }

  /**
   * An event for this wait that no wait can have taken, among those that fit. A wait whose end is not known, such as the
   * loser of a race, may have taken one unseen, unless it is `isEmptyHanded`.
   */
  spareFor(
    { session, name }: Reader,
    fits: (letter: Letter) => boolean,
    isEmptyHanded: (reader: Reader) => boolean,
  ): Letter | undefined {
    const isAlike = (each: Letter | Reader): boolean => each.session === session && each.name === name;
    const untaken = [...this.letters.values()].filter(
      (letter) => isAlike(letter) && fits(letter) && !this.takerOf(session, letter.id),
    );
    const rivals = [...this.readers.values()].filter(
      (each) => isAlike(each) && each.mayHaveTaken && !each.isOver && !isEmptyHanded(each),
    );
    return untaken[rivals.length];
  }
}
