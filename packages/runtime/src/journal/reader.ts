import { type CheckpointStore, type JournalRecord, NonokaError } from "@nonoka/core";
import { applyRecord, emptySession, messageOf, type Session } from "@nonoka/core/internal";

import type { ReadLimit } from "@nonoka/core/store";

export const PAGE: ReadLimit = { count: 500, bytes: 1024 * 1024 };

/** Raise it whenever `Session` changes shape. Other snapshots are ignored, since the journal has everything. */
const SNAPSHOT_FORMAT = "1 ";

/** The records from position `from` to the journal's end, a page at a time. */
export async function* readPages(store: CheckpointStore, sessionId: string, from = 0): AsyncGenerator<JournalRecord[]> {
  for (let next = from, end = Infinity; next < end; ) {
    const { records, length } = await store.read(sessionId, next, PAGE);
    end = length;
    if (records.length === 0 && next < end) throw damaged(sessionId, next, `it is missing, of ${length} records`);
    yield records.map((line) => parse(sessionId, next++, line));
  }
}

function parse(sessionId: string, seq: number, line: string): JournalRecord {
  try {
    return JSON.parse(line) as JournalRecord;
  } catch (cause) {
    throw damaged(sessionId, seq, cause);
  }
}

/** The session as it stands, from its snapshot and the records after it. Its `length` is 0 if it does not exist. */
export async function loadSession(store: CheckpointStore, sessionId: string): Promise<Session> {
  return replay(store, restore(await store.readSnapshot(sessionId)) ?? emptySession(sessionId));
}

/** Applies the stored records that the session has not seen, up to the first one for which `stopAt` is true. */
export async function replay(
  store: CheckpointStore,
  session: Session,
  stopAt?: (record: JournalRecord) => boolean,
): Promise<Session> {
  for await (const page of readPages(store, session.id, session.length)) {
    for (const record of page) {
      if (stopAt?.(record)) return session;
      try {
        applyRecord(session, record);
      } catch (cause) {
        throw cause instanceof NonokaError ? cause : damaged(session.id, session.length, cause);
      }
    }
  }
  return session;
}

export function snapshotOf(session: Session): string {
  return SNAPSHOT_FORMAT + JSON.stringify(session);
}

function restore(snapshot: string | undefined): Session | undefined {
  try {
    return snapshot?.startsWith(SNAPSHOT_FORMAT) ? JSON.parse(snapshot.slice(SNAPSHOT_FORMAT.length)) : undefined;
  } catch {
    return undefined;
  }
}

function damaged(sessionId: string, seq: number, cause: unknown): NonokaError {
  return new NonokaError(
    "store_corrupt",
    `Record ${seq} of session "${sessionId}" is damaged (${messageOf(cause)}). Restore the store from a backup, or delete the session.`,
    { cause },
  );
}
