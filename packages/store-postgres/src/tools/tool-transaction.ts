import { NonokaError } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import type { PoolClient, QueryArrayConfig, QueryArrayResult, QueryConfig, QueryResult, QueryResultRow } from "pg";
import { stateOf } from "../database/errors.js";
import { isTransactionControl } from "./transaction-control.js";

/** The transaction of one call. `query` is `pg`'s, for one statement at a time, and works until `run` ends. */
export interface Transaction {
  query<Row extends unknown[] = unknown[]>(
    config: QueryArrayConfig<unknown[]>,
    values?: unknown[],
  ): Promise<QueryArrayResult<Row>>;
  query<Row extends QueryResultRow = Record<string, unknown>>(
    text: string | QueryConfig<unknown[]>,
    values?: unknown[],
  ): Promise<QueryResult<Row>>;
}

/** What every statement gets once an earlier one has failed. */
export const ABORTED = "25P02";

/** Lends an open transaction to a tool, which can neither end it nor keep it. */
export class ToolTransaction {
  /** The latest error from the server, which the tool may have caught. */
  failure: unknown;
  readonly #client: PoolClient;
  #queue: Promise<unknown> = Promise.resolve();
  #misuse: Error | undefined;
  #isOver = false;

  constructor(client: PoolClient) {
    this.#client = client;
  }

  /** Ends once the statements that the work has started have ended too, awaited or not. */
  async run(work: (tx: Transaction) => unknown, heartbeatMs: number): Promise<unknown> {
    // Tells the server that this process is not frozen, while the tool is busy with something other than SQL.
    let beat: Promise<unknown> | undefined;
    const heartbeat = setInterval(() => {
      if (this.#isOver) return void clearInterval(heartbeat);
      beat ??= this.#enqueue({ text: "" })
        .catch(() => {})
        .then(() => (beat = undefined));
    }, heartbeatMs);
    try {
      const result = await work({ query: this.#query.bind(this) } as Transaction);
      if (this.#misuse) throw this.#misuse;
      return result;
    } finally {
      this.end();
      clearInterval(heartbeat);
      await this.#queue;
    }
  }

  end(): void {
    this.#isOver = true;
  }

  /** For when the transaction turns out to be aborted although the tool has returned. */
  swallowedError(): Error {
    const fix = "Postgres cannot commit after an error. Await each query, and use a SAVEPOINT to go on after one";
    return new Error(`It returned although a statement had failed (${messageOf(this.failure)}). ${fix}.`);
  }

  #query(query: string | QueryConfig, values?: unknown[]): Promise<QueryResult> {
    const config = typeof query === "string" ? { text: query } : query;
    const fault = this.#findFault(config);
    if (fault) {
      const error = new NonokaError("invalid_argument", fault);
      this.#misuse ??= error;
      return Promise.reject(error);
    }
    // The extended protocol takes one statement only, so none can hide behind the first.
    const sent = this.#enqueue({ ...config, ...(values && { values }), queryMode: "extended" } as QueryConfig);
    sent.catch((error) => {
      if (stateOf(error) !== ABORTED) this.failure = error;
    });
    return sent;
  }

  #findFault(config: QueryConfig): string | undefined {
    if (this.#isOver) return "This call's transaction has ended. Await every use of tx before run returns.";
    if (typeof config?.text !== "string" || "submit" in config)
      return "tx.query takes SQL text or { text, values }, and no cursor or stream.";
    return isTransactionControl(config.text)
      ? "A transactional tool cannot begin, commit or roll back by itself. Return to commit, throw to roll back, or use a SAVEPOINT."
      : undefined;
  }

  #enqueue(config: QueryConfig): Promise<QueryResult> {
    const sent = this.#queue.then(() => this.#client.query(config));
    this.#queue = sent.catch(() => {});
    return sent;
  }
}
