import { type InboxEntry, type InboxPost, type PostOutcome, type ReadLimit, withinLimit } from "@nonoka/core/store";
import type { Database, RootDatabase } from "lmdb";
import { keyOf } from "./keys.js";

/** The unread entries are those after position `consumed`, up to `posted`. */
interface Counts {
  posted: number;
  consumed: number;
  /** Only while the session has no records. */
  expiresAt?: number | undefined;
}

/** Every session's inbox, by the session's key. Call the methods that write inside a transaction. */
export class Inboxes {
  readonly #counts: Database<Counts, string>;
  readonly #entries: Database<InboxEntry, [sessionKey: string, position: number]>;
  readonly #seenIds: Database<true, [sessionKey: string, idKey: string]>;

  constructor(db: RootDatabase) {
    this.#counts = db.openDB({ name: "inbox-counts" });
    this.#entries = db.openDB({ name: "inbox-entries" });
    this.#seenIds = db.openDB({ name: "inbox-ids" });
  }

  unread(key: string): number {
    const counts = this.#unexpired(key);
    return counts ? counts.posted - counts.consumed : 0;
  }

  read(key: string, limit: ReadLimit): InboxEntry[] {
    if (this.unread(key) === 0) return [];
    const entries = this.#entries.getRange({ start: [key], end: [key, Infinity] }).map(({ value }) => value);
    return withinLimit(entries, limit, ({ text }) => Buffer.byteLength(text));
  }

  post(key: string, { id, text, maxUnread = Infinity, keepMs }: InboxPost, hasRecords: boolean): PostOutcome {
    if (!hasRecords && keepMs === undefined) return "no_session";
    const { posted, consumed, expiresAt = 0 } = this.#open(key) ?? { posted: 0, consumed: 0 };
    if (this.#seenIds.doesExist([key, keyOf(id)])) return "duplicate";
    if (posted - consumed >= maxUnread) return "full";
    const [position, at] = [posted + 1, Date.now()];
    this.#seenIds.putSync([key, keyOf(id)], true);
    this.#entries.putSync([key, position], { position, id, text, at });
    const keptUntil = hasRecords ? undefined : Math.max(expiresAt, at + (keepMs ?? 0));
    this.#counts.putSync(key, { posted: position, consumed, expiresAt: keptUntil });
    return "added";
  }

  /** Call it for every append, since the first also lifts the expiry. */
  consume(key: string, upTo = 0): void {
    const counts = this.#open(key);
    if (!counts) return;
    let { posted, consumed } = counts;
    while (consumed < Math.min(upTo, posted)) this.#entries.removeSync([key, ++consumed]);
    this.#counts.putSync(key, { posted, consumed });
  }

  clear(key: string): void {
    // Numbers sort before text, and a hex digit before "g".
    const range = { start: [key], end: [key, "g"] };
    for (const entry of [...this.#entries.getKeys(range)]) this.#entries.removeSync(entry);
    for (const id of [...this.#seenIds.getKeys(range)]) this.#seenIds.removeSync(id);
    this.#counts.removeSync(key);
  }

  #unexpired(key: string): Counts | undefined {
    const counts = this.#counts.get(key);
    return (counts?.expiresAt ?? Infinity) > Date.now() ? counts : undefined;
  }

  /** The counts, for a write. An inbox whose time is up is cleared first. */
  #open(key: string): Counts | undefined {
    const counts = this.#unexpired(key);
    if (!counts && this.#counts.doesExist(key)) this.clear(key);
    return counts;
  }
}
