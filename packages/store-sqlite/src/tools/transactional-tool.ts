import { type JsonSchema, NonokaError } from "@nonoka/core";
import {
  type AnySchema,
  type KeyedContext,
  type KeyedToolOptions,
  keyedTool,
  type ToolFor,
} from "@nonoka/core/internal";
import type { Database } from "better-sqlite3";
import { once } from "./once.js";
import { MUST_BE_SYNCHRONOUS, type Transaction } from "./tool-transaction.js";
import { checkDatabase } from "./write-lock.js";

/** A tool's usual context, with `tx` and without `callTool`. */
export type TransactionContext<Deps = unknown> = KeyedContext<Transaction, Deps>;

export type TransactionalToolOptions<Schema, Result, Deps> = KeyedToolOptions<Schema, Result, Deps, Transaction> & {
  /** Your own database, or a function that finds it in the run's `deps`. It is left open. */
  db: Database | ((deps: Deps) => Database);
};

/** Asks for an argument that cannot be given, which makes an async `run` a type error. `any` passes. */
type IfAsync<Result> = 0 extends 1 & Result
  ? []
  : [Extract<Result, PromiseLike<unknown>>] extends [never]
    ? []
    : [runMustNotBeAsync: never];

/**
 * Defines a tool whose writes through `tx` happen exactly once, since they commit together with the call's idempotency
 * key and its result. If `run` throws, they are rolled back. Like any better-sqlite3 transaction, `run` cannot be async.
 *
 * @example
 * ```ts
 * import { transactionalTool } from "@nonoka/store-sqlite";
 * import Database from "better-sqlite3";
 *
 * const refund = transactionalTool({
 *   db: new Database("shop.db"),
 *   name: "refund",
 *   description: "Refund an order.",
 *   parameters: z.object({ orderId: z.int() }),
 *   run: ({ orderId }, { tx }) => tx.prepare("INSERT INTO refunds VALUES (?) RETURNING *").get(orderId),
 * });
 * ```
 */
export function transactionalTool<Schema extends AnySchema = JsonSchema, Result = unknown, Deps = unknown>(
  options: TransactionalToolOptions<Schema, Result, Deps>,
  ..._: IfAsync<Result>
): ToolFor<Schema, Result, NoInfer<Deps>> {
  const { db, ...rest } = options;
  if (typeof db !== "function") checkDatabase(db);
  if (rest.run?.constructor.name === "AsyncFunction")
    throw new NonokaError("invalid_tool", `Tool "${rest.name}" ${MUST_BE_SYNCHRONOUS}.`);
  return keyedTool<Schema, Result, Deps, Transaction>(rest, ["db"], async (ctx, work) =>
    once(typeof db === "function" ? db(ctx.deps as Deps) : db, rest.name, ctx, work),
  );
}
