import { randomUUID } from "node:crypto";
import { type CheckpointStore, type Json, NonokaError, type UserMessage } from "@nonoka/core";
import { isUnfinished, type RecordDraft, type Session } from "@nonoka/core/internal";
import type { InboxPost, PostOutcome } from "@nonoka/core/store";
import type { StoreReads } from "./outages.js";
import { PAGE } from "./reader.js";

/** What can be sent to a session without its lease. */
type InboxMessage = { type: "cancel"; run: number } | News;

/** What the session records. By then its id may be another session's, so each says whom it is for. */
type News =
  /** `at` is present if the sender has a clock of its own. */
  | { type: "event"; name: string; data: Json; at?: number | undefined; owner?: string; tenant?: string | null }
  | { type: "message"; message: UserMessage; nonce: string }
  | { type: "announced"; pendingIds: readonly string[] };

/** Whoever holds the session now, or takes it next, will find the message. */
export function post(
  store: CheckpointStore,
  sessionId: string,
  message: InboxMessage,
  options: Partial<Omit<InboxPost, "text">> = {},
): Promise<PostOutcome> {
  return store.post(sessionId, { ...options, id: options.id ?? randomUUID(), text: JSON.stringify(message) });
}

export async function holdsCancel(store: StoreReads, sessionId: string): Promise<boolean> {
  return (await store.readInbox(sessionId, PAGE)).some(({ text }) => parse(sessionId, text).type === "cancel");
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

  /** The records for what has been read, if there is anything. They must be staged at once. */
  take(session: Session): RecordDraft[] | undefined {
    const taken = this.#news;
    this.#news = undefined;
    return taken?.flatMap(({ position, at, news }) => recordOf(session, position, at, news) ?? []);
  }

  /** Whether the session's run has been asked to end, and has not yet. */
  cancels(session: Session): boolean {
    return this.#cancelledRun === session.root.run.number && isUnfinished(session);
  }

  /** The position up to which the session, as it stands, has dealt with the entries. */
  consumedBy(session: Session): number | undefined {
    return this.#news || this.cancels(session) ? undefined : this.#position;
  }

  /**
   * A cancel that comes too late must not meet a later resume of the run. But one that was failed unread, for killing
   * its processes, never got to see its cancel.
   */
  #noteCancel(session: Session, run: number): void {
    const { number, termination } = session.root.run;
    if (run === number && (isUnfinished(session) || termination?.reason === "crash_loop")) this.#cancelledRun = run;
  }
}

function recordOf(session: Session, position: number, postedAt: number, news: News): RecordDraft | undefined {
  if (news.type === "announced") return { type: "pending_announced", position, pendingIds: news.pendingIds };
  if (news.type === "message")
    return news.nonce === session.nonce ? { type: "message_received", position, message: news.message } : undefined;
  const { name, data, at = postedAt, owner = session.owner, tenant = session.tenant } = news;
  const isForIt = owner === session.owner && (tenant ?? undefined) === session.tenant;
  return isForIt ? { type: "event_received", position, name, data, sentAt: at } : undefined;
}

function parse(sessionId: string, text: string): InboxMessage {
  try {
    return JSON.parse(text);
  } catch (cause) {
    const message = `The inbox of session "${sessionId}" is damaged. Restore the store from a backup, or delete the session.`;
    throw new NonokaError("store_corrupt", message, { cause });
  }
}
