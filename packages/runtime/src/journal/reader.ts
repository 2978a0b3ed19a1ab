import { type CheckpointStore, type JournalRecord, NonokaError } from "@nonoka/core";
import { applyRecord, emptySession, messageOf, type Session } from "@nonoka/core/internal";
import type { ReadLimit } from "@nonoka/core/store";
import { Format1Upgrader } from "./format-1.js";

export const PAGE: ReadLimit = { count: 500, bytes: 1024 * 1024 };

/** Raise it whenever `Session` changes shape. Other snapshots are ignored, since the journal has everything. */
const SNAPSHOT_FORMAT = "2 ";

/** Reads one journal onward. It gives records in today's format, and throws `store_corrupt` if any is damaged or missing. */
export class JournalReader {
  /** How much text it has read, which is about what a session that it has loaded holds. */
  characters = 0;
  readonly #store: CheckpointStore;
  readonly #sessionId: string;
  readonly #upgrader = new Format1Upgrader();

  constructor(store: CheckpointStore, sessionId: string) {
    this.#store = store;
    this.#sessionId = sessionId;
  }

  /** The records from position `from` to the journal's end. */
  async *pages(from = 0): AsyncGenerator<JournalRecord[]> {
    for (let next = from, end = Infinity; next < end; ) {
      const { records, length } = await this.#store.read(this.#sessionId, next, PAGE);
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
      return JSON.parse(snapshot.slice(SNAPSHOT_FORMAT.length));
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

export function loadSession(store: CheckpointStore, sessionId: string): Promise<Session> {
  return new JournalReader(store, sessionId).load();
}

export function snapshotOf(session: Session): string {
  return SNAPSHOT_FORMAT + JSON.stringify(session);
}
