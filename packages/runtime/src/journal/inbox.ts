import { randomUUID } from "node:crypto";
import { type CheckpointStore, NonokaError } from "@nonoka/core";
import { isUnfinished, type RecordDraft, type Session } from "@nonoka/core/internal";
import type { InboxPost, PostOutcome } from "@nonoka/core/store";
import { isAwaited, type News, recordOf } from "./news.js";
import type { StoreReads } from "./outages.js";
import { PAGE } from "./reader.js";

/** What can be sent to a session without its lease. */
type InboxMessage = { type: "cancel"; run: number } | News;

/** Whoever holds the session now, or takes it next, will find the message. */
export function post(
  store: CheckpointStore,
  sessionId: string,
  message: InboxMessage,
  options: Partial<Omit<InboxPost, "text">> = {},
): Promise<PostOutcome> {
  return store.post(sessionId, { ...options, id: options.id ?? randomUUID(), text: JSON.stringify(message) });
}

/** The first page of what no holder has taken. */
export async function peekInbox(store: StoreReads, sessionId: string): Promise<InboxMessage[]> {
  return (await store.readInbox(sessionId, PAGE)).map(({ text }) => parse(sessionId, text));
}

/** A holder's view of its session's inbox. An entry is consumed only by the append that records what came of it. */
export class Inbox {
  /** How many entries the last read gave. */
  pageLength = 0;
  readonly #store: StoreReads;
  /** The position of the last entry that has been read. */
  #position: number | undefined;
  #cancelledRun: number | undefined;
  /** What has been read, and not yet taken. */
  #news: { position: number; at: number; news: News }[] | undefined;

  constructor(store: StoreReads) {
    this.#store = store;
  }

  async read(session: Session): Promise<void> {
    const entries = await this.#store.readInbox(session.id, PAGE);
    this.pageLength = entries.length;
    for (const { position, at, text } of entries) {
      if (position <= (this.#position ?? -1)) continue;
      this.#position = position;
      const message = parse(session.id, text);
      if (message.type === "cancel") this.#noteCancel(session, message.run);
      else if (position > session.received.position) {
        this.#news ??= [];
        this.#news.push({ position, at, news: message });
      }
    }
  }

  get hasEvents(): boolean {
    return this.#news?.some(({ news }) => news.type === "event") ?? false;
  }

  /** Whether somebody is waiting to see some of what has been read in the journal. */
  get isAwaited(): boolean {
    return this.#news?.some(({ news }) => isAwaited(news)) ?? false;
  }

  /** Stages the records for what has been read, one by one, since each may make the next stale. */
  take(session: Session, stage: (record: RecordDraft) => void): void {
    const taken = this.#news;
    if (!taken) return;
    this.#news = undefined;
    for (const { position, at, news } of taken) {
      const record = recordOf(session, position, at, news);
      if (record) stage(record);
    }
  }

  /** Whether the session's run has been asked to end, and has not yet. */
  cancels(session: Session): boolean {
    return this.hasCancelFor(session) && isUnfinished(session);
  }

  hasCancelFor(session: Session): boolean {
    return this.#cancelledRun === session.root.run.number;
  }

  /** The position up to which the session, as it stands, has dealt with the entries. */
  consumedBy(session: Session): number | undefined {
    return this.#news || this.cancels(session) ? undefined : this.#position;
  }

  /**
   * A cancel that comes too late must not meet a later resume of the run. But one that was failed before it was loaded, for killing
   * its processes, never got to see its cancel.
   */
  #noteCancel(session: Session, run: number): void {
    const { number, termination } = session.root.run;
    if (run === number && (isUnfinished(session) || termination?.reason === "crash_loop")) this.#cancelledRun = run;
  }
}

function parse(sessionId: string, text: string): InboxMessage {
  try {
    return JSON.parse(text);
  } catch (cause) {
    const message = `The inbox of session "${sessionId}" is damaged. Restore the store from a backup, or delete the session.`;
    throw new NonokaError("store_corrupt", message, { cause });
  }
}
