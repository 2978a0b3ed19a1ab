import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { ConnectionClosedError } from "bullmq";
import pg, { type Pool, type PoolClient, type QueryResult, type QueryResultRow } from "pg";
import type { QueueAddress } from "../address.js";
import { stateOf } from "./errors.js";
import { UNWRAPPING_TYPES } from "./job-text.js";
import { Sockets } from "./sockets.js";

const POOL_SIZE = 4;
const RETRY_MS = 500;
const HEARTBEAT_MS = 5000;
/** BullMQ's own answers, such as a lost lock, and data that the server will never take. */
const FINAL_STATES = /^(BM|22|23|54)/;

/**
 * The pool that BullMQ is given. With `onOutage` it holds each statement until the server takes it, as a worker's Redis
 * client does. BullMQ would otherwise count an outage as a job's failure, and ask for the next job without a rest.
 */
export class QueuePool extends EventEmitter {
  readonly #address: QueueAddress;
  readonly #onOutage: ((error: unknown) => void) | undefined;
  readonly #sockets: Sockets;
  readonly #pool: Pool;
  #isEnded = false;

  constructor(address: QueueAddress, onOutage?: (error: unknown) => void) {
    super();
    this.#address = address;
    this.#onOutage = onOutage;
    this.#sockets = new Sockets(address);
    this.#pool = new pg.Pool({
      ...this.#sockets.config,
      max: POOL_SIZE,
      query_timeout: address.timeoutMs,
      types: UNWRAPPING_TYPES,
      // Not as startup options, which a pooler refuses and the url's own would replace. The server has the
      // timeout too, or statements that wait for a lock would outlive their connections, and pile up.
      onConnect: (client) =>
        client
          .on("error", () => {})
          .query(
            `SET search_path = "${address.schema}"; SET default_transaction_isolation = 'read committed'; SET statement_timeout = ${address.timeoutMs}`,
          ),
    }).on("error", () => {});
  }

  query<Row extends QueryResultRow>(text: string, values?: unknown[]): Promise<QueryResult<Row>> {
    return this.#retryThroughOutage(() => this.#pool.query<Row>(text, values));
  }

  /** BullMQ takes one connection to listen on, and replaces it if it breaks. One that goes silent is made to break. */
  async connect(): Promise<PoolClient> {
    const client = await this.#retryThroughOutage(() => this.#pool.connect());
    const { stream } = (client as unknown as pg.Client).connection;
    const heartbeat = setInterval(() => client.query("SELECT 1").catch(() => stream.destroy()), HEARTBEAT_MS).unref();
    stream.once("close", () => clearInterval(heartbeat));
    return client;
  }

  end(): void {
    if (this.#isEnded) return;
    this.#isEnded = true;
    this.#pool.end().catch(() => {});
    setImmediate(() => this.#sockets.cut());
  }

  async #retryThroughOutage<T>(work: () => Promise<T>): Promise<T> {
    while (!this.#isEnded) {
      try {
        return await work();
      } catch (error) {
        if (!this.#onOutage || FINAL_STATES.test(stateOf(error))) throw error;
        if (this.#isEnded) break;
        this.#onOutage(this.#address.errorFor(error));
        await sleep(RETRY_MS);
      }
    }
    throw new ConnectionClosedError();
  }
}
