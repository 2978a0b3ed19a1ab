import type { Usage } from "../models/usage.js";
import type { Paradigm, RunStatus, Termination } from "../session/outcome.js";

/**
 * Where journals live. A store knows nothing of what a record says: it keeps lines of text in order, and lets one
 * holder at a time add to them. `storeConformance` in `@nonoka/testing` checks every promise made here.
 *
 * A store that cannot be used throws a `NonokaError`: `store_unavailable`, `store_corrupt`, `store_read_only`,
 * `store_full` or `format_too_new`.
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
   * Adds records, all or none, and extends the lease. `fenced` unless `write.token` is the last token that
   * acquired the session, still holds it, and `write.seq` is the journal's length. An expired lease that nobody has
   * taken still holds. Repeating the last append, even one that released the lease, succeeds and adds nothing.
   */
  append(sessionId: string, write: JournalWrite): Promise<WriteReceipt>;

  /** Extends the lease. `fenced` if the token no longer holds it. */
  renew(sessionId: string, token: string, ttlMs: number): Promise<WriteReceipt>;

  /** Does nothing if the token no longer holds the lease. A session with no records leaves no trace. */
  release(sessionId: string, token: string): Promise<void>;

  /** Durably flags the run with this number, without the lease. The highest number wins. Ignores unknown sessions. */
  requestCancel(sessionId: string, run: number): Promise<void>;

  /** At most `limit` records, from position `from` on. Empty past the end, and for an unknown session. */
  read(sessionId: string, from: number, limit: number): Promise<string[]>;

  /** The last snapshot that an append carried. */
  readSnapshot(sessionId: string): Promise<string | undefined>;

  /** The index row of a session that has records. */
  describe(sessionId: string): Promise<SessionRow | undefined>;

  /** Index rows, newest `createdAt` first. Takes time in proportion to the page, whatever the store holds. */
  list(query: SessionQuery): Promise<{ rows: SessionRow[]; cursor?: string | undefined }>;

  /** Removes all that is stored for the session. Does nothing, and returns false, unless the token holds the lease. */
  delete(sessionId: string, token: string): Promise<boolean>;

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
  | { status: "acquired" /** The journal's length. */; length: number; cancelledRun?: number | undefined }
  | { status: "busy"; lease: Lease };

export interface JournalWrite {
  token: string;
  ttlMs: number;
  /** The position of the first record. */
  seq: number;
  /** At least one. */
  records: readonly string[];
  /** If true, this and all earlier records must survive a power cut. Otherwise they must survive the process. */
  sync: boolean;
  /** Replaces the index row. The first append always has one. */
  summary?: SessionSummary | undefined;
  /** Replaces the snapshot. */
  snapshot?: string | undefined;
  /** Gives the lease up in the same step. */
  release?: boolean | undefined;
}

export type WriteReceipt = { status: "ok"; cancelledRun?: number | undefined } | { status: "fenced" };

/** What listing shows of a session. `agent`, `owner` and `createdAt` never change. */
export interface SessionSummary {
  agent: string;
  owner?: string | undefined;
  createdAt: number;
  updatedAt: number;
  status: RunStatus;
  paradigm: Paradigm;
  /** The start of the first prompt. */
  title: string;
  usage: Usage;
  /** How many calls wait for a decision. */
  pending: number;
  reason?: Termination["reason"] | undefined;
}

export interface SessionRow extends SessionSummary {
  id: string;
  /** The journal's length. */
  length: number;
  /** Present only while it has not expired. */
  lease?: Lease | undefined;
}

export interface SessionQuery {
  status?: RunStatus | undefined;
  agent?: string | undefined;
  owner?: string | undefined;
  limit: number;
  /** From the page before. One that the store did not issue is an `invalid_argument`. */
  cursor?: string | undefined;
}
