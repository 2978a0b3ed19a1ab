import { setImmediate } from "node:timers";
import { setTimeout as sleep } from "node:timers/promises";
import { NonokaError } from "@nonoka/core";
import type { Database } from "better-sqlite3";
import { type Erasable, Eraser } from "./eraser.js";
import { isLocked, storeError, unerasedError } from "./errors.js";
import { openDatabase } from "./open.js";
import { type Settings, type SqliteOptions, settingsOf } from "./options.js";
import { retryDelay } from "./retry-delay.js";
import type { Schema } from "./schema.js";
import { Transactions, type WriteMode } from "./transactions.js";

/** A schema's prepared statements. */
interface Prepared extends Erasable {
  /** Drops whatever is remembered of writes that have been undone. */
  rolledBack?(): void;
}

interface Open<Tables> {
  db: Database;
  tables: Tables;
  transactions: Transactions;
  eraser: Eraser;
}

interface Write<Tables> extends WriteMode {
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
  readonly #settings: Settings;
  readonly #schema: Schema;
  readonly #prepare: (db: Database) => Tables;
  #open: Open<Tables> | undefined;
  #queue: Write<Tables>[] = [];
  #aloneUntil = 0;
  #closing: Promise<void> | undefined;
  #onDrained: (() => void) | undefined;

  constructor(options: SqliteOptions, schema: Schema, prepare: (db: Database) => Tables) {
    this.#settings = settingsOf(options);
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
        if (!this.#mayRetry(error, blockedAt)) throw storeError(this.#settings.path, error);
        await sleep(retryDelay());
      }
    }
    throw this.#closedError();
  }

  /** `change` runs inside a transaction that it may share, and possibly more than once. */
  write<T>({ sync, mayUseReserve }: WriteMode, change: (tables: Tables) => T): Promise<T> {
    if (this.#closing) return Promise.reject(this.#closedError());
    return new Promise((resolve, reject) => {
      if (this.#queue.push({ sync, mayUseReserve, change, result: undefined, resolve, reject }) === 1) this.#schedule();
    });
  }

  /** A write whose `change` says whether it deleted any text. `erased` then takes that out of the files. */
  remove(mode: WriteMode, change: (tables: Tables) => boolean): Promise<boolean> {
    return this.write(mode, (tables) => {
      const hasRemoved = change(tables);
      if (hasRemoved) this.#connect().eraser.request();
      return hasRemoved;
    });
  }

  /** Resolves once no file holds what has been removed so far. If it rejects, the work goes on in the background. */
  async erased(): Promise<void> {
    try {
      await this.#open?.eraser.finish(this.#settings.busyTimeoutMs);
    } catch (error) {
      throw unerasedError(this.#settings.path, error);
    }
  }

  /**
   * Lets an unsynced write that is one statement skip the queue and the transaction. Gives the tables, or undefined if
   * there may be other writes to share a commit with. The statement must check the schema's version itself.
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
    }).then(async () => {
      await this.#open?.eraser.close();
      this.#open?.db.close();
    });
    return this.#closing;
  }

  /** Waiting a tick gathers other sessions' writes. If none came last time, writes skip that wait for `ALONE_MS`. */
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
      const mayUseReserve = writes.every((write) => write.mayUseReserve);
      transactions.run({ sync, mayUseReserve }, () => {
        for (const write of writes) write.result = write.change(tables);
      });
    } catch (error) {
      // One write that cannot be made, say a record too big for the disk, must not take the others with it.
      if (this.#open && writes.length > 1 && !isLocked(error)) return writes.flatMap((write) => this.#commit([write]));
      return writes.filter((write) => {
        write.blockedAt ??= performance.now();
        if (this.#mayRetry(error, write.blockedAt)) return true;
        write.reject(storeError(this.#settings.path, error));
        return false;
      });
    }
    for (const write of writes) write.resolve(write.result as never);
    return [];
  }

  #connect(): Open<Tables> {
    if (this.#open) return this.#open;
    const db = openDatabase(this.#settings.path, this.#schema);
    try {
      const tables = this.#prepare(db);
      const transactions = new Transactions(db, this.#schema, () => tables.rolledBack?.());
      const eraser = new Eraser(db, this.#schema.part, transactions, tables, this.#settings.vacuumUpToBytes);
      this.#open = { db, tables, transactions, eraser };
      return this.#open;
    } catch (error) {
      db.close();
      throw error;
    }
  }

  #mayRetry(error: unknown, blockedAt: number): boolean {
    return isLocked(error) && performance.now() - blockedAt < this.#settings.busyTimeoutMs;
  }

  #closedError(): NonokaError {
    return new NonokaError(
      "store_unavailable",
      `The database ${this.#settings.path} has been closed. Create a new store.`,
    );
  }
}
