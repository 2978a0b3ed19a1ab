import { type CheckpointStore, type Clock, type JournalRecord, type MediaPart, NonokaError } from "@nonoka/core";
import { applyRecord, emptySession, type RecordDraft, type Session } from "@nonoka/core/internal";
import type { JournalWrite, SessionSummary, StoredBlob, WriteReceipt } from "@nonoka/core/store";
import { Inbox } from "./inbox.js";
import type { HeldLease } from "./lease.js";
import { mapRecordMedia } from "./media-parts.js";
import { asStoreError, type StoreReads, waitOutOutage, within } from "./outages.js";
import { JournalReader, MAX_SNAPSHOT_CHARACTERS, snapshotOf } from "./reader.js";
import type { SessionCache } from "./session-cache.js";
import { storeAside } from "./stored-media.js";
import { summaryOf } from "./summary.js";

export interface JournalSettings {
  readonly store: CheckpointStore;
  /** The store, for reads that wait out an outage. */
  readonly reads: StoreReads;
  readonly cache: SessionCache;
  readonly clock: Clock;
  readonly leaseMs: number;
  readonly writeRetryMs: number;
}

export interface JournalListener {
  committed(lines: readonly string[]): void;
  cancelRequested(): void;
  /** Nothing more can be written. */
  lost(error: NonokaError): void;
}

const MAX_RENEWAL_MS = 1000;
const SUMMARY_INTERVAL_MS = 1000;
const SLOW_CALL_MS = 100;
/** A snapshot is written only once the journal has grown by this many times its size, so total bytes stay linear. */
const SNAPSHOT_SPACING = 4;
/**
 * The one writer of a session, for as long as it holds the lease. `stage` changes the session at once, and `commit`
 * makes the changes durable. Records staged with no `await` between them are committed together or not at all.
 */
export class Journal {
  session: Session;
  listener: JournalListener | undefined;
  readonly #settings: JournalSettings;
  readonly #lease: HeldLease;
  readonly #inbox: Inbox;
  readonly #timer: NodeJS.Timeout;
  #staged: string[] = [];
  #blobs: StoredBlob[] | undefined;
  #sync = false;
  /** The next write is made even if nothing is staged. */
  #mustWrite = false;
  #hasAppended = false;
  #isTentative = false;
  #state: "held" | "releasing" | "released" = "held";
  /** The last write, and the one that has not begun and so will take what is staged now. */
  #tail: Promise<void> = Promise.resolve();
  #queued: Promise<void> | undefined;
  /** How much of the session the store is known to have. */
  #storedLength: number | undefined;
  #unread: number;
  #summarisedAt = -Infinity;
  #sinceSnapshot = 0;
  #snapshotSize = 0;
  /** About how much text the session holds. */
  #characters = 0;
  #hasShrunk = false;

  constructor(settings: JournalSettings, lease: HeldLease) {
    this.session = emptySession(lease.sessionId);
    this.#settings = settings;
    this.#lease = lease;
    this.#unread = lease.unread;
    this.#inbox = new Inbox(settings.reads);
    this.#timer = setInterval(() => this.#heartbeat(), Math.min(settings.leaseMs / 3, MAX_RENEWAL_MS));
  }

  /** One with no lease, for trying a session out. Use it only `tentatively`. */
  static scratch(settings: JournalSettings, session: Session): Journal {
    const journal = new Journal(settings, { sessionId: session.id, token: "", length: session.length, unread: 0 });
    clearInterval(journal.#timer);
    journal.session = session;
    return journal;
  }

  async load(): Promise<Session> {
    const { reads, cache } = this.#settings;
    if (this.#lease.length > 0) {
      const reader = new JournalReader(reads, this.session.id);
      const cached = await cache.take(reads, this.session.id);
      this.session = await (cached ? reader.replay(cached.session) : reader.load());
      this.#characters = reader.characters + (cached?.characters ?? 0);
      this.#snapshotSize = cached?.snapshotSize ?? reader.snapshotSize;
      this.#sinceSnapshot = reader.characters - reader.snapshotSize + (cached?.sinceSnapshot ?? 0);
    }
    this.#storedLength = this.session.length;
    if (this.#unread > 0) await this.#inbox.read(this.session);
    return this.session;
  }

  get cancelRequested(): boolean {
    return this.#inbox.cancels(this.session);
  }

  /** Also for a run that a crash loop failed before it was loaded, which must still meet its cancel when it is resumed. */
  get hasCancel(): boolean {
    return this.#inbox.hasCancelFor(this.session);
  }

  /** Whether the inbox held anything when the store was last heard from. */
  get hasUnread(): boolean {
    return this.#unread > 0;
  }

  /** Whether it held more than has been read. */
  get isBehind(): boolean {
    return this.#unread > this.#inbox.pageLength;
  }

  /** Whether it may hold an event that the session does not have yet. */
  get mayHaveEvents(): boolean {
    return this.#inbox.hasEvents || this.isBehind;
  }

  /** Whether it holds a message or a decision that the session does not have yet. */
  get hasMessagesOrDecisions(): boolean {
    return this.#inbox.isAwaited;
  }

  /** Looks at the inbox now, and not at the next write or renewal. */
  lookForNews(): void {
    void this.#heartbeat();
  }

  /** Stages all that the inbox holds now, or stops at a cancel. The session must exist. */
  async receive(): Promise<void> {
    do {
      this.#mustWrite = true;
      await this.commit();
    } while (this.isBehind && !this.cancelRequested);
  }

  /** Nothing is written meanwhile. If the work throws, the caller closes the journal, and so has changed nothing. */
  async tentatively<T>(work: () => Promise<T>): Promise<T> {
    this.#isTentative = true;
    const result = await work();
    this.#isTentative = false;
    return result;
  }

  stage(draft: RecordDraft, at = this.#settings.clock.now()): void {
    if (this.#state !== "held") throw this.#leaseLost();
    const record = mapRecordMedia(draft as JournalRecord, this.#storeAside);
    record.seq = this.session.length;
    record.at = at;
    const line = JSON.stringify(record);
    const { takeovers, root } = this.session;
    const { status } = root.run;
    const messages = this.session.received.messages.length;
    applyRecord(this.session, record);
    this.#staged.push(line);
    this.#characters += line.length;
    this.#sinceSnapshot += line.length;
    if (status !== root.run.status || takeovers !== this.session.takeovers) this.#summarisedAt = -Infinity;
    // Beside a model call that took its time, keeping the listed cost exact costs nothing.
    if ("spend" in record && Number(record.spend?.ms) >= SLOW_CALL_MS) this.#summarisedAt = -Infinity;
    if (record.type === "context_compacted" || record.type === "run_continued") this.#hasShrunk = true;
    if (messages !== this.session.received.messages.length) this.#summarisedAt = -Infinity;
  }

  /** Whether it has written any record, or given the lease up, and with that written the session's row. */
  get hasWritten(): boolean {
    return this.#state === "released" || (this.#storedLength ?? 0) > this.#lease.length;
  }

  /** With `sync`, what is staged also survives a power cut. Once a commit has failed, all later ones do. */
  commit(sync = false): Promise<void> {
    this.#sync ||= sync;
    if (this.#isTentative) return this.#tail;
    this.takeNews();
    if (!this.#queued) {
      this.#queued = this.#tail.then(this.#write);
      this.#tail = this.#queued;
    }
    return this.#queued;
  }

  /** Lets what is staged share the next commit, if one is asked for in this turn of the event loop. */
  commitSoon(sync: boolean): void {
    this.#sync ||= sync;
    // A failure is for the next commit to report.
    setImmediate(() => this.#staged.length > 0 && this.commit().catch(() => {}));
  }

  /** Syncs what is staged and gives the lease up, in one write. */
  commitAndRelease(): Promise<void> {
    this.takeNews();
    this.#state = "releasing";
    return this.commit(true);
  }

  /** Drops what is staged. A lease that cannot be given up expires by itself. */
  async close(): Promise<void> {
    const { session } = this;
    const { store, cache } = this.#settings;
    const isHeld = this.#state !== "released";
    clearInterval(this.#timer);
    this.#state = "released";
    this.#staged = [];
    this.#blobs = undefined;
    if (this.#storedLength === session.length)
      cache.put({
        session,
        characters: this.#characters,
        snapshotSize: this.#snapshotSize,
        sinceSnapshot: this.#sinceSnapshot,
      });
    if (isHeld) await store.release(session.id, this.#lease.token).catch(() => {});
  }

  readonly #stageNews = (record: RecordDraft): void => this.stage(record);

  readonly #storeAside = (part: MediaPart): MediaPart => {
    const blobs = this.#blobs ?? [];
    const kept = storeAside(part, blobs);
    if (blobs.length > 0) this.#blobs = blobs;
    return kept;
  };

  readonly #write = async (): Promise<void> => {
    this.#queued = undefined;
    const records = this.#staged;
    const release = this.#state === "releasing";
    if (records.length === 0 && !release && !this.#mustWrite) return;
    const write: JournalWrite = {
      token: this.#lease.token,
      ttlMs: this.#settings.leaseMs,
      seq: this.session.length - records.length,
      records,
      sync: this.#sync,
      summary: this.#summaryIfDue(release),
      snapshot: this.#snapshotIfDue(),
      blobs: this.#blobs,
      consumed: this.#inbox.consumedBy(this.session),
      release,
    };
    this.#staged = [];
    this.#blobs = undefined;
    this.#sync = false;
    this.#mustWrite = false;
    this.#hasAppended = true;
    try {
      if (this.#accept(await this.#settings.store.append(this.session.id, write))) await this.#readInbox();
    } catch (error) {
      await this.#retry(write, error);
    }
    // The append has done all that a renewal would.
    if (this.#state === "held") this.#timer.refresh();
    this.#storedLength = write.seq + records.length;
    if (release) this.#state = "released";
    this.listener?.committed(records);
  };

  /** Appends are idempotent, so a failed one is simply sent again. The tool whose result it holds never is. */
  async #retry(write: JournalWrite, failure: unknown): Promise<void> {
    const { store, writeRetryMs } = this.#settings;
    try {
      await waitOutOutage(failure, within(writeRetryMs), async () => {
        if (this.#accept(await store.append(this.session.id, write))) await this.#readInbox();
      });
    } catch (cause) {
      const error = asStoreError(cause, this.session.id, "saved");
      this.listener?.lost(error);
      throw error;
    }
  }

  /** Returns whether the inbox has to be read. */
  #accept(receipt: WriteReceipt): boolean {
    if (receipt.status === "fenced") throw this.#leaseLost();
    this.#unread = receipt.unread;
    return this.#unread > 0 && this.#state === "held";
  }

  async #readInbox(): Promise<void> {
    await this.#inbox.read(this.session);
    if (this.cancelRequested) this.listener?.cancelRequested();
    // Not before the first write: until then, the request may yet turn out to change nothing.
    if (!this.#hasAppended || this.#isTentative) return;
    if (this.#inbox.isAwaited && this.#state === "held") this.commit(true).catch(() => {});
    else this.takeNews();
  }

  /** Stages what has been read from the inbox. A fork's copied records must stay in their positions, so it waits for those. */
  takeNews(): void {
    if (this.#state !== "held" || this.session.length === 0 || this.session.copying !== undefined) return;
    this.#inbox.take(this.session, this.#stageNews);
  }

  /** Runs on a timer, so a slow tool never costs the lease. It also bounds how long a record stays only staged. */
  async #heartbeat(): Promise<void> {
    if (this.#state !== "held") return;
    if (this.#staged.length > 0 && !this.#isTentative) return this.commit().catch(() => {});
    const { store, leaseMs } = this.#settings;
    // An outage is for the next append to report: the store may be back by then.
    const receipt = await store.renew(this.session.id, this.#lease.token, leaseMs).catch(() => undefined);
    if (!receipt || this.#state !== "held") return;
    if (receipt.status === "fenced") this.listener?.lost(this.#leaseLost());
    else if (this.#accept(receipt)) await this.#readInbox().catch(() => {});
  }

  #summaryIfDue(force: boolean): SessionSummary | undefined {
    const { updatedAt } = this.session;
    if (!force && updatedAt - this.#summarisedAt < SUMMARY_INTERVAL_MS) return undefined;
    this.#summarisedAt = updatedAt;
    return summaryOf(this.session);
  }

  /** Until it has shrunk, as by a compaction, the session is as large as its journal, and a snapshot would save nothing. */
  #snapshotIfDue(): string | undefined {
    if (!this.#hasShrunk) return undefined;
    this.#hasShrunk = false;
    if (this.#sinceSnapshot < this.#snapshotSize * SNAPSHOT_SPACING) return undefined;
    const snapshot = snapshotOf(this.session);
    this.#characters = snapshot?.length ?? this.#characters;
    this.#snapshotSize = snapshot?.length ?? MAX_SNAPSHOT_CHARACTERS;
    this.#sinceSnapshot = 0;
    return snapshot;
  }

  #leaseLost(): NonokaError {
    return new NonokaError(
      "lease_lost",
      `This process no longer holds session "${this.session.id}". Watch the session to see how it goes on.`,
    );
  }
}
