import { messageOf } from "@nonoka/core/internal";
import type { McpServerConfig } from "../config/server-config.js";
import type { ClientRequest, Result } from "../sdk.js";
import type { Connection, RequestOptions } from "./connection.js";
import { NotDelivered, Rejected, TimedOut, Unauthorized } from "./failures.js";

const PING_INTERVAL_MS = 30_000;
const PING_TIMEOUT_MS = 10_000;
const TOO_MANY_REQUESTS = 429;

/** A connection that is pinged at intervals and after trouble, and is given up when it stops answering. */
export class WatchedConnection {
  readonly #connection: Connection;
  readonly #pingTimeoutMs: number;
  #checking: Promise<void> | undefined;
  #calls = 0;
  /** A call has timed out, and nothing has been answered since. */
  #isSuspect = false;

  constructor(connection: Connection, config: McpServerConfig) {
    this.#connection = connection;
    this.#pingTimeoutMs = config.pingTimeoutMs ?? PING_TIMEOUT_MS;
    connection.onTrouble = () => void this.#check();
    const timer = setInterval(() => this.#check(), config.pingIntervalMs ?? PING_INTERVAL_MS).unref();
    connection.lost.addEventListener("abort", () => clearInterval(timer));
  }

  async call(request: ClientRequest, options: RequestOptions): Promise<Result> {
    this.#calls++;
    try {
      const result = await this.#connection.request(request, options).finally(() => this.#calls--);
      this.#isSuspect = false;
      return result;
    } catch (error) {
      if (error instanceof TimedOut) {
        this.#isSuspect = true;
        void this.#check();
      }
      // If the session has expired, the retry must already find it gone.
      if (error instanceof NotDelivered) await this.#check();
      throw error;
    }
  }

  #check(): Promise<void> {
    this.#checking ??= this.#ping().finally(() => {
      this.#checking = undefined;
    });
    return this.#checking;
  }

  async #ping(): Promise<void> {
    const wasBusy = this.#calls > 0;
    try {
      await this.#connection.request({ method: "ping" }, { timeoutMs: this.#pingTimeoutMs });
      this.#isSuspect = false;
    } catch (error) {
      // Calls that are under way were let in, and ending the session would put them in doubt.
      if (error instanceof Unauthorized) {
        if (this.#calls === 0) this.#connection.lose(error);
      } else if (this.#provesLoss(error, wasBusy || this.#calls > 0))
        this.#connection.lose(`a ping failed: ${messageOf(error)}`);
    }
  }

  #provesLoss(error: unknown, isBusy: boolean): boolean {
    if (error instanceof Rejected) return false;
    if (error instanceof NotDelivered) return error.status !== TOO_MANY_REQUESTS;
    // A server with one thread cannot answer while it works, and ending it would put that work in doubt.
    return !isBusy || this.#isSuspect;
  }
}
