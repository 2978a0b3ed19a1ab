import { MAX_TIMEOUT_MS } from "@nonoka/core/internal";
import pg, { type Pool, type PoolClient } from "pg";
import { cancelStatement } from "./cancel.js";
import { stateOf, storeError } from "./errors.js";
import type { PostgresOptions } from "./options.js";

/** Every value as Postgres writes it, whatever type parsers the program has set. */
export type Row = (string | null)[];
export type Query = (text: string, values?: readonly unknown[]) => Promise<Row[]>;

const AS_TEXT = { getTypeParser: () => (value: string) => value } as pg.CustomTypesConfig;
const POOL_SIZE = 10;

class NoAnswer extends Error {}

/** A pool whose every use has a deadline, and fails with a coded error. It keeps no state on a connection, so PgBouncer may swap them. */
export class Connections {
  readonly schema: string;
  readonly timeoutMs: number;
  /** The server's address, for messages. */
  readonly where: string;
  readonly #pool: Pool;
  readonly #isOwn: boolean;
  readonly #underWay = new Set<Promise<unknown>>();
  #closing: Promise<void> | undefined;

  constructor({ url, pool, schema = "nonoka", timeoutMs = 5000 }: PostgresOptions) {
    this.schema = schema;
    this.timeoutMs = timeoutMs;
    this.#isOwn = !pool;
    const settings = { max: POOL_SIZE, connectionTimeoutMillis: timeoutMs, keepAlive: true, allowExitOnIdle: true };
    this.#pool = pool ?? new pg.Pool({ connectionString: url, fallback_application_name: "nonoka", ...settings });
    const { host, port } = new pg.Client(this.#pool.options);
    this.where = `${host}:${port}`;
    // An idle connection that breaks would otherwise end the process.
    if (!this.#pool.listeners("error").includes(ignore)) this.#pool.on("error", ignore);
  }

  /** Lends a connection to work that takes at most `timeoutMs`. Errors become those of a store. */
  use<T>(work: (query: Query) => Promise<T>, timeoutMs = this.timeoutMs): Promise<T> {
    return this.lend((client) => this.within(timeoutMs, work(queryOn(client)))).catch((error) => {
      throw this.errorFor(error);
    });
  }

  /** Lends a connection for as long as it takes, and leaves the work's errors as they are. If it fails, the connection is closed, and any transaction with it. */
  lend<T>(work: (client: PoolClient) => Promise<T>): Promise<T> {
    const lending = this.#lend(work);
    const forget = (): boolean => this.#underWay.delete(lending);
    this.#underWay.add(lending);
    lending.then(forget, forget);
    return lending;
  }

  /** For a connection outside the pool. */
  get clientConfig(): pg.ClientConfig {
    return this.#pool.options;
  }

  errorFor(cause: unknown): Error {
    return storeError(cause, this.where, this.schema);
  }

  /** Rejects if `work` has not settled in time. Inside `lend`, that also cancels the connection's statement. */
  within<T>(timeoutMs: number, work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      // After the event loop has been held up, the reply may be there already.
      const timer = setTimeout(
        () => setImmediate(() => reject(new NoAnswer(`no answer in ${timeoutMs} ms`))),
        // Callers add to the option, and a timer that is longer than this fires at once.
        Math.min(timeoutMs, MAX_TIMEOUT_MS),
      );
      work.then(resolve, reject).finally(() => clearTimeout(timer));
    });
  }

  close(): Promise<void> {
    this.#closing ??= Promise.allSettled(this.#underWay).then(() => (this.#isOwn ? this.#pool.end() : undefined));
    return this.#closing;
  }

  async #lend<T>(work: (client: PoolClient) => Promise<T>): Promise<T> {
    if (this.#closing) throw this.errorFor(new Error("the store has been closed"));
    const { totalCount, idleCount, options } = this.#pool;
    const isFull = idleCount === 0 && totalCount >= options.max;
    const connecting = this.#pool.connect();
    const client = await this.within(this.timeoutMs, connecting).catch((error) => {
      connecting.then((late) => late.release(), ignore);
      throw this.errorFor(
        isFull && error instanceof NoAnswer
          ? new Error(`${error.message}, with all of the pool's connections in use`)
          : error,
      );
    });
    client.on("error", ignore);
    try {
      const result = await work(client);
      client.off("error", ignore).release();
      return result;
    } catch (error) {
      if (error instanceof NoAnswer) void cancelStatement(client).then(() => client.release(true));
      else client.release(true);
      throw error;
    }
  }
}

export function queryOn(client: PoolClient): Query {
  return async (text, values) =>
    (await client.query({ text, values: values as unknown[], rowMode: "array", types: AS_TEXT })).rows;
}

/** A serialization failure or a deadlock. Nothing has been committed, and the same statement may well succeed. */
export function isConflict(error: unknown): boolean {
  return ["40001", "40P01"].includes(stateOf(error) ?? "");
}

function ignore(): void {}
