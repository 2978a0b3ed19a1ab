import { type JsonSchema, NonokaError } from "@nonoka/core";
import {
  type AnySchema,
  type KeyedContext,
  type KeyedToolOptions,
  keyedTool,
  MAX_TIMEOUT_MS,
  type ToolFor,
} from "@nonoka/core/internal";
import { Database } from "../database/database.js";
import { checkDuration, checkOptions, type PostgresOptions } from "../database/options.js";
import { ISOLATIONS, type Isolation } from "./backend.js";
import { onceOnPostgres } from "./once.js";
import type { Transaction } from "./tool-transaction.js";

/** A tool's usual context, with `tx` and without `callTool`. */
export type TransactionContext<Deps = unknown> = KeyedContext<Transaction, Deps>;

export type TransactionalToolOptions<Schema, Result, Deps> = PostgresOptions &
  KeyedToolOptions<Schema, Result, Deps, Transaction> & {
    /** The database's own default if left out. After a conflict, `run` is called again in a new transaction. */
    isolation?: Isolation | undefined;
    /** The server rolls back the transaction of a process that has been silent for this long (30,000). */
    frozenAfterMs?: number | undefined;
  };

const DATABASE_OPTIONS = ["url", "pool", "schema", "assumeDurable", "isolation", "frozenAfterMs"];

/**
 * Defines a tool whose writes through `tx` happen exactly once, since they commit together with the call's idempotency
 * key and its result. If `run` throws, they are rolled back. Annotate `ctx` as `TransactionContext<Deps>` to use `deps`.
 *
 * @example
 * ```ts
 * import { transactionalTool } from "@nonoka/store-postgres";
 *
 * const refund = transactionalTool({
 *   url: "postgres://app@db.internal/shop",
 *   name: "refund",
 *   description: "Refund an order.",
 *   parameters: z.object({ orderId: z.int() }),
 *   run: async ({ orderId }, { tx }) => (await tx.query("INSERT INTO refunds VALUES ($1)", [orderId])).rowCount,
 * });
 * ```
 */
export function transactionalTool<Schema extends AnySchema = JsonSchema, Result = unknown, Deps = unknown>(
  options: TransactionalToolOptions<Schema, Result, Deps>,
): ToolFor<Schema, Result, NoInfer<Deps>> {
  const { url, pool, schema, assumeDurable, isolation, frozenAfterMs = 30_000, ...rest } = options;
  const server = { url, pool, schema, assumeDurable } as PostgresOptions;
  checkOptions(server);
  checkDuration("frozenAfterMs", frozenAfterMs, MAX_TIMEOUT_MS);
  if (isolation !== undefined && !ISOLATIONS.includes(isolation))
    throw new NonokaError("invalid_argument", `isolation must be one of: ${ISOLATIONS.join(", ")}.`);
  const once = onceOnPostgres({ db: new Database(server), tool: rest.name, isolation, frozenAfterMs });
  return keyedTool<Schema, Result, Deps, Transaction>(rest, DATABASE_OPTIONS, once);
}
