import { resolve } from "node:path";
import { setImmediate } from "node:timers";
import { setTimeout as sleep } from "node:timers/promises";
import { NonokaError } from "@nonoka/core";
import type { Database } from "better-sqlite3";
import { isLocked, storeError } from "./errors.js";
import { IN_MEMORY, openDatabase } from "./open.js";
import type { Schema } from "./schema.js";
import { Transactions } from "./transactions.js";

export interface SqliteOptions {
  /** The database file, created with its folders at first use. `":memory:"` keeps nothing. */
  path: string;
  /** How long to wait for another process's lock before `store_unavailable` (5,000). The event loop keeps running. */
  busyTimeoutMs?: number | undefined;
}

/** A schema's prepared statements. */
interface Prepared {
  /** Drops whatever is remembered of writes that have been undone. */
  rolledBack?(): void;
}

interface Write<Tables> {
  sync: boolean;
  /** When it first found the database locked. */
  blockedAt?: number;
  /** Runs again if its transaction is rolled back. */
  change(tables: Tables): unknown;
  result: unknown;
  resolve(result: never): void;
  reject(error: unknown): void;
}

/** How long a lone writer may keep timers and other sessions waiting. */
const ALONE_MS = 1;

/** Opens the file at first use, waits for locks without blocking, and commits the writes of one tick together. */
export class Connection<Tables extends object & Prepared> {
  readonly #path: string;
  readonly #busyTimeoutMs: number;
  readonly #schema: Schema;
  readonly #prepare: (db: Database) => Tables;
  #open: { db: Database; tables: Tables; transactions: Transactions } | undefined;
  #queue: Write<Tables>[] = [];
  #aloneUntil = 0;
  #closing: Promise<void> | undefined;
  #onDrained: (() => void) | undefined;

  constructor(options: SqliteOptions, schema: Schema, prepare: (db: Database) => Tables) {
    const { path, busyTimeoutMs = 5000 } = options ?? {};
    if (typeof path !== "string" || path.trim() === "") {
      throw new NonokaError("invalid_argument", 'SQLite needs the path of a file, such as { path: "sessions.db" }.');
    }
    if (!(busyTimeoutMs >= 0)) throw new NonokaError("invalid_argument", "busyTimeoutMs must be 0 or more.");
    // The driver trims the name, and it must open the same file whose mode we set.
    this.#path = path.trim() === IN_MEMORY ? IN_MEMORY : resolve(path.trim());
    this.#busyTimeoutMs = busyTimeoutMs;
    this.#schema = schema;
    this.#prepare = prepare;
  }

  async read<T>(query: (tables: Tables) => T): Promise<T> {
    let blockedAt: number | undefined;
    while (!this.#closing) {
      try {
        return query(this.#connect().tables);
      } catch (error) {
        blockedAt ??= performance.now();
        if (!this.#mayRetry(error, blockedAt)) throw storeError(this.#path, error);
        await sleep(retryDelay());
      }
    }
    throw this.#closedError();
  }

  /** `change` runs inside a transaction that it may share, and possibly more than once. */
  write<T>(sync: boolean, change: (tables: Tables) => T): Promise<T> {
    if (this.#closing) return Promise.reject(this.#closedError());
    return new Promise((resolve, reject) => {
      if (this.#queue.push({ sync, change, result: undefined, resolve, reject }) === 1) this.#schedule();
    });
  }

  /**
   * For an unsynced write that is one statement, and so needs no transaction around it. Gives the tables if there is
   * no other write to share a commit with. The statement must check the schema's version itself.
   */
  alone(): Tables | undefined {
    if (!this.#open || this.#closing || this.#queue.length > 0 || performance.now() >= this.#aloneUntil)
      return undefined;
    this.#open.transactions.setSync(false);
    return this.#open.tables;
  }

  close(): Promise<void> {
    this.#closing ??= new Promise<void>((drained) => {
      if (this.#queue.length === 0) drained();
      else this.#onDrained = drained;
    }).then(() => void this.#open?.db.close());
    return this.#closing;
  }

  /** Waiting a tick gathers other sessions' writes. A writer that had no company last time need not wait each time. */
  #schedule(): void {
    if (performance.now() < this.#aloneUntil) {
      void Promise.resolve().then(this.#flush);
      return;
    }
    setImmediate(() => {
      this.#aloneUntil = this.#queue.length === 1 ? performance.now() + ALONE_MS : 0;
      this.#flush();
    });
  }

  readonly #flush = (): void => {
    this.#queue = this.#commit(this.#queue);
    if (this.#queue.length > 0) void sleep(retryDelay()).then(this.#flush);
    else this.#onDrained?.();
  };

  /** Settles each write, except those that it returns: they go on waiting for a lock. */
  #commit(writes: Write<Tables>[]): Write<Tables>[] {
    try {
      const { tables, transactions } = this.#connect();
      const sync = writes.some((write) => write.sync);
      transactions.run(sync, () => {
        for (const write of writes) write.result = write.change(tables);
      });
    } catch (error) {
      this.#open?.tables.rolledBack?.();
      // One write that cannot be made, say a record too big for the disk, must not take the others with it.
      if (this.#open && writes.length > 1 && !isLocked(error)) return writes.flatMap((write) => this.#commit([write]));
      return writes.filter((write) => {
        write.blockedAt ??= performance.now();
        if (this.#mayRetry(error, write.blockedAt)) return true;
        write.reject(storeError(this.#path, error));
        return false;
      });
    }
    for (const write of writes) write.resolve(write.result as never);
    return [];
  }

  #connect(): { tables: Tables; transactions: Transactions } {
    if (this.#open) return this.#open;
    const db = openDatabase(this.#path, this.#schema);
    try {
      this.#open = { db, tables: this.#prepare(db), transactions: new Transactions(db, this.#schema) };
      return this.#open;
    } catch (error) {
      db.close();
      throw error;
    }
  }

  #mayRetry(error: unknown, blockedAt: number): boolean {
    return isLocked(error) && performance.now() - blockedAt < this.#busyTimeoutMs;
  }

  #closedError(): NonokaError {
    return new NonokaError("store_unavailable", `The database ${this.#path} has been closed. Create a new store.`);
  }
}

/** Short and never growing: SQLite's lock has no queue, so a waiter that backs off starves behind busy writers. */
function retryDelay(): number {
  return 1 + Math.random() * 4;
}
