import { OutcomeUnknownError, RefusedError, SafetyError, TransientError } from "@nonoka/core";
import { encodeResult, messageOf } from "@nonoka/core/internal";
import type { PoolClient } from "pg";
import { isConflict, type Query, queryOn, type Row } from "../database/connections.js";
import { type Database, LONG_MS } from "../database/database.js";
import { stateOf } from "../database/errors.js";
import { VERSION, versionOf } from "../database/schema.js";
import { IS_NOT_DURABLE, notDurable, unsafeSettings } from "../database/settings.js";
import { NOW } from "../database/sql.js";
import { type Backend, begin, type Isolation, isGone, terminate } from "./backend.js";
import { ABORTED, ToolTransaction, type Transaction } from "./tool-transaction.js";

const LOCK_TIMEOUT = "55P03";

export interface AttemptSettings {
  db: Database;
  tool: string;
  isolation: Isolation | undefined;
  frozenAfterMs: number;
}

/** Encoded for the row in `tool_keys`. */
export interface CallKey {
  key: string;
  owner: string | undefined;
  tenant: string | undefined;
}

/** How a transaction ended, if its connection is still fit for use. */
export type Ending =
  | { status: "committed"; result: string }
  | { status: "rolled_back"; error: unknown }
  | { status: "conflict"; error: unknown };

/** One transaction: the key, the work, the result. Once it has thrown, its connection must be closed. */
export class Attempt {
  readonly #settings: AttemptSettings;
  readonly #client: PoolClient;
  readonly #query: Query;
  readonly #tx: ToolTransaction;
  readonly #signal: AbortSignal;
  #backend: Backend | undefined;
  #phase: "claiming" | "running" | "committing" = "claiming";

  constructor(settings: AttemptSettings, client: PoolClient, signal: AbortSignal) {
    this.#settings = settings;
    this.#client = client;
    this.#query = queryOn(client);
    this.#tx = new ToolTransaction(client);
    this.#signal = signal;
  }

  run(key: CallKey, work: (tx: Transaction) => unknown): Promise<Ending> {
    const signal = this.#signal;
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const abandon = (): void => {
        // It is too late to stop a commit, and its answer is worth having.
        if (this.#phase === "committing") return;
        this.#tx.end();
        clearInterval(watch);
        const { clientConfig, timeoutMs } = this.#settings.db.connections;
        if (this.#backend) void terminate(clientConfig, this.#backend, timeoutMs);
        reject(signal.reason);
      };
      signal.addEventListener("abort", abandon);
      const watch = setInterval(() => this.#cutIfGone(), this.#settings.frozenAfterMs);
      this.#transact(key, work)
        .catch((error) => this.#rollBack(error))
        .then(resolve, reject)
        .finally(() => {
          this.#backend = undefined;
          clearInterval(watch);
          signal.removeEventListener("abort", abandon);
        });
    });
  }

  /** A tool's statement has no deadline, and on a connection that has gone silent it would wait for ever. */
  async #cutIfGone(): Promise<void> {
    const { clientConfig, timeoutMs } = this.#settings.db.connections;
    if (this.#backend && (await isGone(clientConfig, this.#backend, timeoutMs)) && this.#backend)
      this.#client.connection.stream.destroy();
  }

  async #transact(key: CallKey, work: (tx: Transaction) => unknown): Promise<Ending> {
    const { db, isolation, frozenAfterMs } = this.#settings;
    this.#backend = await begin((text, values) => this.#ask(text, values), isolation, frozenAfterMs);
    const stored = await this.#claim(key);
    if (stored !== undefined) {
      await this.#ask("ROLLBACK");
      return { status: "committed", result: stored };
    }
    this.#signal.throwIfAborted();
    this.#phase = "running";
    const result = encodeResult(await this.#tx.run(work, frozenAfterMs / 4));
    await this.#store(key, result);
    this.#signal.throwIfAborted();
    this.#phase = "committing";
    await db.connections.within(Math.max(db.connections.timeoutMs, frozenAfterMs), this.#query("COMMIT"));
    return { status: "committed", result };
  }

  /** Takes the key, or gives the result that it has. It waits for any other transaction that has taken it. */
  async #claim({ key, owner, tenant }: CallKey): Promise<string | undefined> {
    const { db, tool } = this.#settings;
    const insert = `
      INSERT INTO ${db.schema}.tool_keys (key, tool, owner, tenant, created_at) VALUES ($1, $2, $3, $4, ${NOW})
      ON CONFLICT DO NOTHING RETURNING (SELECT version FROM ${db.schema}.schema_version)`;
    const [taken] = await this.#query(insert, [key, tool, owner, tenant]);
    if (taken) {
      // `versionOf` throws `format_too_new`.
      if (Number(taken[0]) > VERSION) await versionOf(this.#query, db.connections.schema);
      return undefined;
    }
    const [found] = await this.#ask(`SELECT result FROM ${db.schema}.tool_keys WHERE key = $1`, [key], LONG_MS);
    // Without a row, it has just been pruned.
    if (!found) throw new RefusedError("This call has been made before, and its result is no longer kept.");
    return found[0] ?? encodeResult("This call was committed before it had a result.");
  }

  async #store({ key }: CallKey, result: string): Promise<void> {
    const { db } = this.#settings;
    // The settings are read last, since the tool may have changed them.
    const update = `UPDATE ${db.schema}.tool_keys SET result = $2 WHERE key = $1 RETURNING ${IS_NOT_DURABLE}`;
    // For row-level security, the tool may have taken a role that cannot write here.
    await this.#ask("SELECT set_config('role', $1, true)", [this.#backend?.role]).catch((error) => {
      throw stateOf(error) === ABORTED ? this.#tx.swallowedError() : error;
    });
    const [row] = await this.#ask(update, [key, result], LONG_MS);
    if (!row) throw new Error("It removed its own row from tool_keys. Leave that table to Nonoka.");
    if (row[0] === "t" && !db.assumeDurable) throw notDurable(await unsafeSettings(this.#query, db.connections.where));
  }

  async #rollBack(error: unknown): Promise<Ending> {
    const { connections } = this.#settings.db;
    try {
      // Only a server that has refused the commit, and lives on, has certainly not made it.
      if (this.#phase === "committing" && stateOf(error) === undefined) throw error;
      await this.#ask("ROLLBACK");
    } catch {
      throw this.#lost(error);
    }
    const hasWaitedTooLong = this.#phase === "claiming" && stateOf(error) === LOCK_TIMEOUT;
    const conflict = hasWaitedTooLong ? error : [error, this.#tx.failure].find(isConflict);
    if (conflict && !(error instanceof SafetyError)) return { status: "conflict", error: conflict };
    return { status: "rolled_back", error: this.#phase === "claiming" ? connections.errorFor(error) : error };
  }

  #lost(cause: unknown): unknown {
    const { connections } = this.#settings.db;
    if (this.#phase === "claiming") return connections.errorFor(cause);
    if (cause instanceof SafetyError) return cause;
    const lost = `The connection to Postgres at ${connections.where} was lost`;
    return this.#phase === "committing"
      ? new OutcomeUnknownError(`${lost} during the commit (${messageOf(cause)}).`, { cause })
      : new TransientError(`${lost} before the commit (${messageOf(cause)}).`, { cause });
  }

  #ask(text: string, values?: readonly unknown[], timeoutMs?: number): Promise<Row[]> {
    const { connections } = this.#settings.db;
    return connections.within(timeoutMs ?? connections.timeoutMs, this.#query(text, values));
  }
}
