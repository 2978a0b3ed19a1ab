import { setTimeout as sleep } from "node:timers/promises";
import { TransientError } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import { connect } from "./connect.js";
import type { Connection } from "./connection.js";
import { untilAborted } from "./deadline.js";
import type { Diagnostics } from "./diagnostics.js";
import type { Endpoint } from "./endpoint.js";
import { Unauthorized } from "./failures.js";
import { WatchedConnection } from "./watched-connection.js";

const FIRST_DELAY_MS = 250;
/** A connection that lasts this long also resets the backoff. */
const MAX_DELAY_MS = 30_000;
/** A call waits for a restart that is due this soon, and fails at once otherwise. */
const WORTH_WAITING_MS = 5000;

/**
 * `failed`: it did not start, and only another `start()` tries again. `restarting`: it was ready before.
 * `unauthorized`: it needs a login or other headers, and connects by itself once it has them.
 */
export type ServerState = "idle" | "starting" | "ready" | "restarting" | "unauthorized" | "failed" | "closed";

export interface Supervised {
  /** Runs on each new connection, before any call. If it throws, so has the attempt to connect. */
  prepare(connection: Connection): Promise<void>;
  onChange(): void;
}

/** Keeps one server connected, from its first good start until it is closed. */
export class Supervisor {
  state: ServerState = "idle";
  error: string | undefined;
  readonly #endpoint: Endpoint;
  readonly #diagnostics: Diagnostics;
  readonly #owner: Supervised;
  readonly #closing = new AbortController();
  #current: { connection: Connection; watched: WatchedConnection } | undefined;
  /** The latest attempt to connect, which all callers share. Never rejects. */
  #attempt: Promise<void> = Promise.resolve();
  #dueAt = 0;
  #restarts = 0;
  #wasRefused = false;
  #isConnecting = false;
  /** Aborted to end the wait for other credentials. */
  #waking = new AbortController();

  constructor(endpoint: Endpoint, owner: Supervised) {
    this.#endpoint = endpoint;
    this.#diagnostics = endpoint.diagnostics;
    this.#owner = owner;
  }

  async start(): Promise<void> {
    if (this.state === "idle" || this.state === "failed") {
      this.#attempt = this.#connect().catch((error) => {
        if (error instanceof Unauthorized && !error.isFixed) this.#restart(error);
        else this.#enter("failed", `failed to start: ${messageOf(error)}`);
      });
      this.#enter("starting");
    }
    await (this.state === "starting" ? this.#attempt : this.retryCredentials());
  }

  /** If it is `unauthorized`, tries again now. */
  async retryCredentials(): Promise<void> {
    // An attempt that is already under way may have set out with the old credentials.
    if (this.state === "unauthorized" && this.#isConnecting) await this.#attempt;
    if (this.state !== "unauthorized") return;
    this.#waking.abort();
    await this.#attempt;
  }

  /** Throws a `TransientError` if there is no connection to be had: nothing has been sent. */
  async connection(signal: AbortSignal): Promise<WatchedConnection> {
    if (this.state === "unauthorized") await untilAborted(signal, this.retryCredentials()).catch(() => {});
    else if (this.#dueAt - performance.now() <= WORTH_WAITING_MS)
      await untilAborted(signal, this.#attempt).catch(() => {});
    if (signal.aborted) throw new TransientError(this.#diagnostics.sentence("was not called, since the run stopped"));
    if (this.state === "ready" && this.#current) return this.#current.watched;
    throw new TransientError(this.error ?? this.#diagnostics.sentence(`is ${this.state}`));
  }

  async close(): Promise<void> {
    this.#enter("closed");
    this.#closing.abort();
    this.#waking.abort();
    await Promise.all([this.#attempt, this.#current?.connection.close("it was closed")]);
    await this.#endpoint.credentials?.close();
  }

  async #connect(): Promise<void> {
    this.#diagnostics.beginProcess();
    const prepare = (connection: Connection): Promise<void> => this.#owner.prepare(connection);
    this.#isConnecting = true;
    const connection = await connect(this.#endpoint, this.#closing.signal, prepare).finally(() => {
      this.#isConnecting = false;
    });
    if (this.state === "closed" || connection.lost.aborted) {
      await connection.close("it was closed");
      throw connection.refusal ?? connection.lost.reason;
    }
    const since = performance.now();
    this.#current = { connection, watched: new WatchedConnection(connection, this.#endpoint.config) };
    connection.lost.addEventListener("abort", () => {
      if (performance.now() - since >= MAX_DELAY_MS) this.#restarts = 0;
      this.#restart(connection.refusal ?? `was lost: ${connection.lost.reason}`);
    });
    this.#enter("ready");
  }

  #restart(cause: string | Unauthorized): void {
    if (this.state === "closed") return;
    const isRefused = cause instanceof Unauthorized;
    const state = isRefused ? "unauthorized" : "restarting";
    const why = isRefused ? `is not authorised: ${cause.message}` : cause;
    // Attempts that lacked only credentials should not slow a later restart, nor the reverse.
    if (isRefused !== this.#wasRefused) this.#restarts = 0;
    this.#wasRefused = isRefused;
    const delayMs = Math.min(FIRST_DELAY_MS * 2 ** this.#restarts++, MAX_DELAY_MS) * (1 - Math.random() / 4);
    this.#dueAt = isRefused ? 0 : performance.now() + delayMs;
    this.#waking = new AbortController();
    const due = isRefused
      ? this.#endpoint.credentials?.waitForChange(delayMs, this.#waking.signal)
      : sleep(delayMs, undefined, { signal: this.#closing.signal });
    // The old process ends first, since it may hold a port or a lock that the new one needs.
    // By then its last words have been read too.
    const ended = this.#current?.connection.close(why).then(() => this.#enter(state, why));
    this.#attempt = Promise.all([ended, due])
      .then(() => this.#connect())
      .catch((error) =>
        this.#restart(error instanceof Unauthorized ? error : `failed to restart: ${messageOf(error)}`),
      );
    this.#enter(state, why);
  }

  #enter(state: ServerState, why?: string): void {
    if (this.state === "closed") return;
    this.state = state;
    this.error = why && this.#diagnostics.withOutput(why);
    this.#owner.onChange();
  }
}
