import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { type JournalRecord, NonokaError } from "@nonoka/core";
import { applyRecord, emptySession, messageOf, type Session } from "@nonoka/core/internal";
import type { ReadLimit } from "@nonoka/core/store";
import { Format1Upgrader } from "./format-1.js";
import type { StoreReads } from "./outages.js";

export const PAGE: ReadLimit = { count: 500, bytes: 1024 * 1024 };

/** Raise it whenever `Session` changes shape. Other snapshots are ignored, since the journal has everything. */
const SNAPSHOT_FORMAT = "5 ";

/** A session that holds more text than this is loaded from an earlier snapshot, or from its records. */
export const MAX_SNAPSHOT_CHARACTERS = 8 * 1024 * 1024;

/** Reads one journal onward. It gives records in today's format, and throws `store_corrupt` if any is damaged or missing. */
export class JournalReader {
  /** How much text it has read, which is about what a session that it has loaded holds. */
  characters = 0;
  /** How much of that was a snapshot. */
  snapshotSize = 0;
  readonly #store: StoreReads;
  readonly #sessionId: string;
  readonly #upgrader = new Format1Upgrader();

  constructor(store: StoreReads, sessionId: string) {
    this.#store = store;
    this.#sessionId = sessionId;
  }

  /** The records from position `from` to the journal's end. */
  async *pages(from = 0, limit = PAGE): AsyncGenerator<JournalRecord[]> {
    for (let next = from, end = Infinity; next < end; ) {
      // A store may answer with no I/O, and a long read must not keep leases from being renewed.
      if (next > from) await yieldToEventLoop();
      const { records, length } = await this.#store.read(this.#sessionId, next, limit);
      end = length;
      if (records.length === 0 && next < end) throw this.#damaged(next, `it is missing, of ${length} that were stored`);
      yield records.map((line) => this.#parse(next++, line));
    }
  }

  /** The session as it stands, from its snapshot and the records after it. Its `length` is 0 if it does not exist. */
  async load(): Promise<Session> {
    return this.replay(this.#restore(await this.#store.readSnapshot(this.#sessionId)) ?? emptySession(this.#sessionId));
  }

  /** Applies the stored records that the session has not seen, up to the first one for which `stopAt` is true. */
  async replay(session: Session, stopAt?: (record: JournalRecord) => boolean): Promise<Session> {
    for await (const page of this.pages(session.length)) {
      for (const record of page) {
        if (stopAt?.(record)) return session;
        try {
          applyRecord(session, record);
        } catch (cause) {
          throw cause instanceof NonokaError ? cause : this.#damaged(session.length, cause);
        }
      }
    }
    return session;
  }

  #parse(seq: number, line: string): JournalRecord {
    this.characters += line.length;
    try {
      const record = JSON.parse(line) as JournalRecord;
      if (record.seq !== seq) throw new Error(`record ${record.seq} is in its place`);
      return this.#upgrader.upgrade(record);
    } catch (cause) {
      throw this.#damaged(seq, cause);
    }
  }

  #restore(snapshot: string | undefined): Session | undefined {
    if (!snapshot?.startsWith(SNAPSHOT_FORMAT)) return undefined;
    this.characters += snapshot.length;
    try {
      const session: Session = JSON.parse(snapshot.slice(SNAPSHOT_FORMAT.length));
      this.snapshotSize = snapshot.length;
      return session;
    } catch {
      return undefined;
    }
  }

  #damaged(seq: number, cause: unknown): NonokaError {
    return new NonokaError(
      "store_corrupt",
      `Record ${seq} of session "${this.#sessionId}" is damaged (${messageOf(cause)}). Restore the store from a backup, or delete the session.`,
      { cause },
    );
  }
}

export function loadSession(store: StoreReads, sessionId: string): Promise<Session> {
  return new JournalReader(store, sessionId).load();
}

/** Undefined for a session that is too large, which is found out before all of it has been written. */
export function snapshotOf(session: Session): string | undefined {
  let characters = 0;
  const json = JSON.stringify(session, (key, value: unknown) => {
    characters += key.length + (typeof value === "string" ? value.length : 1);
    return characters > MAX_SNAPSHOT_CHARACTERS ? undefined : value;
  });
  return characters > MAX_SNAPSHOT_CHARACTERS ? undefined : SNAPSHOT_FORMAT + json;
}
