import { setTimeout as sleep } from "node:timers/promises";
import { TransientError } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import type { McpServerConfig } from "../config/server-config.js";
import { connect } from "./connect.js";
import type { Connection } from "./connection.js";
import { untilAborted } from "./deadline.js";
import type { Diagnostics } from "./diagnostics.js";
import { WatchedConnection } from "./watched-connection.js";

const FIRST_DELAY_MS = 250;
/** A connection that lasts this long also resets the backoff. */
const MAX_DELAY_MS = 30_000;
/** A call waits for a restart that is due this soon, and fails at once otherwise. */
const WORTH_WAITING_MS = 5000;

/** `failed`: it did not start, and only another `start()` tries again. `restarting`: it was ready before. */
export type ServerState = "idle" | "starting" | "ready" | "restarting" | "failed" | "closed";

export interface Supervised {
  /** Runs on each new connection, before any call. If it throws, so has the attempt to connect. */
  prepare(connection: Connection): Promise<void>;
  onChange(): void;
}

/** Keeps one server connected, from its first good start until it is closed. */
export class Supervisor {
  state: ServerState = "idle";
  error: string | undefined;
  readonly #config: McpServerConfig;
  readonly #diagnostics: Diagnostics;
  readonly #owner: Supervised;
  readonly #closing = new AbortController();
  #current: { connection: Connection; watched: WatchedConnection } | undefined;
  /** The latest attempt to connect, which all callers share. Never rejects. */
  #attempt: Promise<void> = Promise.resolve();
  #dueAt = 0;
  #restarts = 0;

  constructor(config: McpServerConfig, diagnostics: Diagnostics, owner: Supervised) {
    this.#config = config;
    this.#diagnostics = diagnostics;
    this.#owner = owner;
  }

  async start(): Promise<void> {
    if (this.state === "idle" || this.state === "failed") {
      this.#attempt = this.#connect().catch((error) => this.#enter("failed", `failed to start: ${messageOf(error)}`));
      this.#enter("starting");
    }
    if (this.state === "starting") await this.#attempt;
  }

  /** Throws a `TransientError` if there is no connection to be had: nothing has been sent. */
  async connection(signal: AbortSignal): Promise<WatchedConnection> {
    if (this.#dueAt - performance.now() <= WORTH_WAITING_MS) await untilAborted(signal, this.#attempt).catch(() => {});
    if (signal.aborted) throw new TransientError(this.#diagnostics.sentence("was not called, since the run stopped"));
    if (this.state === "ready" && this.#current) return this.#current.watched;
    throw new TransientError(this.error ?? this.#diagnostics.sentence(`is ${this.state}`));
  }

  async close(): Promise<void> {
    this.#enter("closed");
    this.#closing.abort();
    await Promise.all([this.#attempt, this.#current?.connection.close("it was closed")]);
  }

  async #connect(): Promise<void> {
    this.#diagnostics.beginProcess();
    const prepare = (connection: Connection): Promise<void> => this.#owner.prepare(connection);
    const connection = await connect(this.#config, this.#diagnostics, this.#closing.signal, prepare);
    if (this.state === "closed" || connection.lost.aborted) {
      await connection.close("it was closed");
      throw connection.lost.reason;
    }
    const since = performance.now();
    this.#current = { connection, watched: new WatchedConnection(connection, this.#config) };
    connection.lost.addEventListener("abort", () => {
      if (performance.now() - since >= MAX_DELAY_MS) this.#restarts = 0;
      this.#restart(`was lost: ${connection.lost.reason}`);
    });
    this.#enter("ready");
  }

  #restart(why: string): void {
    if (this.state === "closed") return;
    const delayMs = Math.min(FIRST_DELAY_MS * 2 ** this.#restarts++, MAX_DELAY_MS) * (1 - Math.random() / 4);
    this.#dueAt = performance.now() + delayMs;
    // The old process ends first, since it may hold a port or a lock that the new one needs.
    // By then its last words have been read too.
    const ended = this.#current?.connection.close(why).then(() => this.#enter("restarting", why));
    this.#attempt = Promise.all([ended, sleep(delayMs, undefined, { signal: this.#closing.signal })])
      .then(() => this.#connect())
      .catch((error) => this.#restart(`failed to restart: ${messageOf(error)}`));
    this.#enter("restarting", why);
  }

  #enter(state: ServerState, why?: string): void {
    if (this.state === "closed") return;
    this.state = state;
    this.error = why && this.#diagnostics.withOutput(why);
    this.#owner.onChange();
  }
}
