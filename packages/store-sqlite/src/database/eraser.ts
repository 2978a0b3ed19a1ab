import { clearInterval, setInterval } from "node:timers";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import type { Database, Statement } from "better-sqlite3";
import { emptyLog } from "./checkpoint.js";
import { isFull, isLocked } from "./errors.js";
import { retryDelay } from "./retry-delay.js";
import type { Transactions } from "./transactions.js";
import { bytesInUse, vacuumWouldRenumber } from "./vacuum.js";

/** What a schema adds to an erasure. Both run in a transaction. */
export interface Erasable {
  /** Removes about this many bytes, and at least one row, of what deletes have left. Says whether more may be left. */
  removeRemains?(bytes: number): boolean;
  /** Drops the traces of deleted rows that a `VACUUM` would copy. */
  beforeVacuum?(): void;
}

interface Progress {
  requested: number;
  finished: number;
  mustVacuum: number;
}

/** Bounds how long one transaction holds the event loop and the write lock. */
const BATCH_BYTES = 2 * 1024 * 1024;
/** Unsynced, because the checkpoint that follows syncs. */
const ERASING = { sync: false, mayUseReserve: true };
const RESUME_EVERY_MS = 5000;
/** How long work that no caller awaits may wait for a lock. */
const RESUME_PATIENCE_MS = 50;

/**
 * Takes deleted text out of the database's files. `secure_delete` zeroes a deleted row, but the zeroes go to the log,
 * and the text stays in the file and in the log's older frames until a checkpoint. Requests are counted in
 * `nonoka_erasures`, so any connection can finish one whose process was killed or locked out.
 */
export class Eraser {
  readonly #db: Database;
  readonly #transactions: Transactions;
  readonly #tables: Erasable;
  readonly #vacuumUpToBytes: number;
  readonly #request: Statement;
  readonly #progress: Statement<[], Progress>;
  readonly #markFinished: Statement<[number]>;
  readonly #timer: NodeJS.Timeout;
  #last: Promise<unknown> = Promise.resolve();
  #next: { patienceMs: number; done: Promise<void> } | undefined;
  #hasVacuumFailed = false;

  constructor(db: Database, part: string, transactions: Transactions, tables: Erasable, vacuumUpToBytes: number) {
    this.#db = db;
    this.#transactions = transactions;
    this.#tables = tables;
    this.#vacuumUpToBytes = vacuumUpToBytes;
    const ofPart = `WHERE part = '${part}'`;
    this.#request = db.prepare(
      `INSERT INTO nonoka_erasures VALUES ('${part}', 1, 0, 0) ON CONFLICT DO UPDATE SET requested = requested + 1`,
    );
    this.#markFinished = db.prepare(`UPDATE nonoka_erasures SET finished = max(finished, ?) ${ofPart}`);
    this.#progress = db.prepare(`SELECT requested, finished, must_vacuum AS mustVacuum FROM nonoka_erasures ${ofPart}`);
    this.#timer = setInterval(() => this.#resume(), RESUME_EVERY_MS).unref();
    void this.#resume();
  }

  /** Call it in the transaction that deletes. */
  request(): void {
    this.#request.run();
  }

  /** Finishes all that has been requested. The callers of one tick, or of the time that a pass takes, share a pass. */
  finish(patienceMs: number): Promise<void> {
    if (!this.#next) {
      const done = this.#last.then(async () => {
        await setImmediate();
        this.#next = undefined;
        await this.#pass(next.patienceMs);
      });
      const next = { patienceMs, done };
      this.#next = next;
      this.#last = done.catch(() => {});
    }
    this.#next.patienceMs = Math.max(this.#next.patienceMs, patienceMs);
    return this.#next.done;
  }

  close(): Promise<void> {
    clearInterval(this.#timer);
    return this.#resume();
  }

  /** After a failure the request is still in the file, for the next try. */
  #resume(): Promise<void> {
    return this.finish(RESUME_PATIENCE_MS).catch(() => {});
  }

  async #pass(patienceMs: number): Promise<void> {
    const step = <T>(work: () => T) => whenUnlocked(patienceMs, work);
    const progress = await step(() => this.#progress.get());
    if (!progress || progress.finished >= progress.requested) return;
    // The pause gives other processes a turn at the lock.
    while (await step(() => this.#removeBatch())) await sleep(retryDelay());
    // Before a vacuum too, or each try behind a long reader would add a copy of the file to the log.
    await step(() => emptyLog(this.#db));
    if (await step(() => this.#vacuum(progress))) await step(() => emptyLog(this.#db));
    try {
      this.#transactions.run(ERASING, () => this.#markFinished.run(progress.requested));
    } catch {
      // The text is gone, and all that this costs is a needless pass later.
    }
  }

  #removeBatch(bytes = BATCH_BYTES): boolean {
    const { removeRemains } = this.#tables;
    try {
      return removeRemains !== undefined && this.#transactions.run(ERASING, () => removeRemains(bytes));
    } catch (error) {
      // The zeroes need room in the log.
      if (isFull(error) && bytes > 1) return this.#removeBatch(Math.floor(bytes / 8));
      throw error;
    }
  }

  /**
   * When SQLite repacks a page, it can leave a stale copy of a row in the page's unused part, which `secure_delete`
   * never clears. Format 1 cleared nothing at all. Only a vacuum removes those. Says whether it has tried one.
   */
  #vacuum({ mustVacuum }: Progress): boolean {
    const isDue = (mustVacuum && !this.#hasVacuumFailed) || bytesInUse(this.#db) <= this.#vacuumUpToBytes;
    if (!isDue || vacuumWouldRenumber(this.#db)) return false;
    try {
      this.#transactions.run(ERASING, () => this.#tables.beforeVacuum?.());
      this.#db.exec("VACUUM");
      if (mustVacuum) this.#db.exec("UPDATE nonoka_erasures SET must_vacuum = 0");
    } catch (error) {
      if (isLocked(error)) throw error;
      // Deleting has to work with no room for a copy, and beside a damaged table.
      this.#hasVacuumFailed = true;
    }
    return true;
  }
}

async function whenUnlocked<T>(patienceMs: number, work: () => T): Promise<T> {
  const deadline = performance.now() + patienceMs;
  for (;;) {
    try {
      return work();
    } catch (error) {
      if (!isLocked(error) || performance.now() >= deadline) throw error;
      await sleep(retryDelay());
    }
  }
}
