import type { InboxEntry, InboxPost, PostOutcome } from "./inbox.js";
import type { DueQuery, RowPage, SessionQuery, SessionRow, SessionSummary } from "./session-index.js";

/**
 * Where journals live. A store knows nothing of what a record says: it keeps lines of text in order, and lets one
 * holder at a time add to them. `storeConformance` in `@nonoka/testing` checks every promise made here.
 *
 * A store that cannot be used throws a `NonokaError`: `store_unavailable`, `store_corrupt`, `store_read_only`,
 * `store_full`, `store_not_durable` or `format_too_new`.
 *
 * @example
 * ```ts
 * // One writer, and one sender who has no lease.
 * async function takeEvent(store: CheckpointStore, summary: SessionSummary) {
 *   const lease = { token: crypto.randomUUID(), ttlMs: 30_000 };
 *   await store.acquire("s", { ...lease, holder: "me" }); // { status: "acquired", length: 0, unread: 0 }
 *   await store.append("s", { ...lease, seq: 0, records: ["a"], sync: true, summary });
 *   await store.post("s", { id: "evt_1", text: "paid" }); // "added"
 *   await store.renew("s", lease.token, lease.ttlMs); // { status: "ok", unread: 1 }
 *   const [entry] = await store.readInbox("s", { count: 1, bytes: 1000 });
 *   await store.append("s", { ...lease, seq: 1, records: ["b"], sync: true, consumed: entry.position, release: true });
 * }
 * ```
 */
export interface CheckpointStore {
  /** True if all processes that use the store are on one machine, where a holder can be known to be dead. */
  readonly local: boolean;

  /**
   * Takes the session's lease if there is none, if it has expired, if it is already `claim.token`'s, or if it is
   * `claim.replace`'s. Atomic. Works for a session that does not exist yet.
   */
  acquire(sessionId: string, claim: LeaseClaim): Promise<Acquisition>;

  /**
   * Makes the whole write or none of it, and extends the lease. `fenced` unless `write.token` is the last token that
   * acquired the session, still holds it, and `write.seq` is the journal's length. An expired lease that nobody has
   * taken still holds. Repeating the last append, even one that released the lease, succeeds and changes nothing.
   */
  append(sessionId: string, write: JournalWrite): Promise<WriteReceipt>;

  /** Extends the lease. `fenced` if the token no longer holds it. */
  renew(sessionId: string, token: string, ttlMs: number): Promise<WriteReceipt>;

  /** Does nothing if the token no longer holds the lease. A session with no records keeps only its inbox and tombstone. */
  release(sessionId: string, token: string): Promise<void>;

  /** The records from position `from` on. There are none past the end or for an unknown session, and they stop at a missing one. */
  read(sessionId: string, from: number, limit: ReadLimit): Promise<JournalPage>;

  /** The last snapshot that an append carried. */
  readSnapshot(sessionId: string): Promise<string | undefined>;
  /** The bytes that an append to this session carried under the key. */
  readBlob(sessionId: string, key: string): Promise<Uint8Array | undefined>;

  /** Adds an entry to the session's inbox, without the lease. Once it resolves, the entry survives a power cut. */
  post(sessionId: string, entry: InboxPost): Promise<PostOutcome>;

  /** The entries that no append has consumed, oldest first. */
  readInbox(sessionId: string, limit: ReadLimit): Promise<InboxEntry[]>;

  /** The index row of a session that has records. A row that cannot be read is given as `damaged`, here and in lists. */
  describe(sessionId: string): Promise<SessionRow | undefined>;

  /** Index rows, newest `createdAt` first. Takes time in proportion to the page, whatever the store holds. */
  list(query: SessionQuery): Promise<RowPage>;

  /**
   * The sessions that need a process, the longest overdue first. A session is due if it has records, no live lease,
   * and either an entry in its inbox or a `wakeAt` that has come. So an entry that arrives while a holder is leaving is
   * never missed. Sessions that are not due add nothing to the time that this takes.
   */
  due(query: DueQuery): Promise<RowPage>;

  /**
   * Erases all that is stored for the session, its blobs and inbox included, but for its tombstone, which the one that
   * is given replaces. Does nothing, and returns false, unless the token holds the lease. It works on a store that is
   * full and on a session that is damaged, and so does the `acquire` before it.
   */
  delete(sessionId: string, token: string, tombstone?: Tombstone): Promise<boolean>;

  /** Finishes the writes under way. Safe to call twice. */
  close(): Promise<void>;
}

export interface Lease {
  /** The fencing token: random, and never used for a second lease. */
  token: string;
  /** Identifies the holding process. */
  holder: string;
}

export interface LeaseClaim extends Lease {
  /** Counted on the store's clock. */
  ttlMs: number;
  /** The token of a holder that is known to be dead. */
  replace?: string | undefined;
}

export type Acquisition =
  | {
      status: "acquired";
      /** The journal's true length: see `JournalPage`. */
      length: number;
      /** How many entries the inbox holds. */
      unread: number;
      /** The text of the id's tombstone, until it expires. */
      tombstone?: string | undefined;
    }
  | { status: "busy"; lease: Lease };

export interface JournalWrite {
  token: string;
  ttlMs: number;
  /** The position of the first record. */
  seq: number;
  /** A session's first append has at least one. A later one may have none, to consume entries or to change the row. */
  records: readonly string[];
  /** If true, this and all earlier records must survive a power cut. Otherwise they must survive the process. */
  sync: boolean;
  /** Replaces the index row, and with it `wakeAt`. The first append always has one. */
  summary?: SessionSummary | undefined;
  /** Replaces the snapshot. */
  snapshot?: string | undefined;
  /**
   * The images and files that the records refer to, in pieces. They are stored no later than the records, and as
   * durably. A key that the session already has stands for the same bytes. A `fenced` write leaves none behind for good.
   */
  blobs?: readonly StoredBlob[] | undefined;
  /** Removes the inbox's entries up to and including the one at this position. */
  consumed?: number | undefined;
  /** Gives the lease up in the same step. */
  release?: boolean | undefined;
}

export interface StoredBlob {
  /** Up to 100 ASCII letters, digits, "-" and ".". */
  key: string;
  /** Up to 256 KiB, so that no single read or command is long. */
  data: Uint8Array;
}

/** `unread`: how many entries the inbox holds after the write. */
export type WriteReceipt = { status: "ok"; unread: number } | { status: "fenced" };

/** A read stops before the item that would pass either limit, but always gives the first, however large. */
export interface ReadLimit {
  /** At least 1. */
  count: number;
  /** Of the texts together, as UTF-8. */
  bytes: number;
}

export interface JournalPage {
  records: string[];
  /**
   * The journal's true length. It is kept apart from the records, at least as of the last synced append, and does not
   * shrink when records go missing: that is how their loss is noticed. 0 for an unknown session.
   */
  length: number;
}

/** What is remembered of a deleted session. It outlasts a new session under the same id. */
export interface Tombstone {
  text: string;
  /** Counted on the store's clock. */
  keepMs: number;
}
