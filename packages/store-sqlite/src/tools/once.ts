import { NonokaError, OutcomeUnknownError, type RunContext, SafetyError, TransientError } from "@nonoka/core";
import { decodeResult, encodeResult, messageOf, rolledBack } from "@nonoka/core/internal";
import type { Database } from "better-sqlite3";
import { isDiskFailure, isLocked } from "../database/errors.js";
import { claimKey, resultOf, storeResult } from "./tool-keys.js";
import { lendTransaction, type Transaction } from "./tool-transaction.js";
import { checkDatabase, withWriteLock } from "./write-lock.js";

const HALF_COMMITTED = "half_committed";

/** Gives the result that is stored under the call's key. If there is none, it commits the work and its result together. */
export async function once(
  db: Database,
  tool: string,
  ctx: RunContext,
  work: (tx: Transaction) => unknown,
): Promise<unknown> {
  const { idempotencyKey: key, signal } = ctx;
  let isCommitting = false;
  function transact(): string {
    const result = claimKey(db, tool, ctx) ? runAndStore() : storedResult();
    isCommitting = true;
    return result;
  }

  function runAndStore(): string {
    try {
      const result = encodeResult(lendTransaction(db, work));
      if (db.inTransaction && storeResult(db, key, result)) return result;
      throw new Error("Its transaction was ended before it returned. Use only tx, and do not catch a rollback.");
    } catch (error) {
      if (db.inTransaction) db.exec("ROLLBACK");
      // The key survives the rollback only if the tool went round `tx`, and committed through the database itself.
      throw resultOf(db, key) === null && !(error instanceof SafetyError) ? halfCommitted() : error;
    }
  }

  function storedResult(): string {
    const result = resultOf(db, key);
    if (typeof result === "string") return result;
    throw halfCommitted();
  }

  try {
    checkDatabase(db);
    return decodeResult(await withWriteLock(db, transact, signal));
  } catch (cause) {
    if (cause instanceof NonokaError && cause.code === HALF_COMMITTED) throw cause;
    if (isLocked(cause)) throw new TransientError(`The database ${db.name} is locked.`, { cause });
    if (isCommitting && isDiskFailure(cause))
      throw new OutcomeUnknownError(`The disk failed during the commit (${messageOf(cause)}).`, { cause });
    throw rolledBack(cause);
  }
}

function halfCommitted(): NonokaError {
  const message = "It committed through the database itself, so a part of its work may be saved. Use only tx.";
  return new NonokaError(HALF_COMMITTED, message);
}
