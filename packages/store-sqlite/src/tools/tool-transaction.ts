import { NonokaError } from "@nonoka/core";
import type { Database } from "better-sqlite3";

/** The transaction of one call. `prepare` is better-sqlite3's. It and its statements work until `run` returns. */
export type Transaction = Pick<Database, "prepare">;

const COMMENTS = /--[^\n]*|\/\*.*?(\*\/|$)/gs;
const CONTROL = /^[\s;]*(begin|commit|end|rollback(?!.*\bto\b))\b/is;

export const MUST_BE_SYNCHRONOUS =
  "must have a run that is not async, since other work on the connection would join its transaction. Await what it needs in another tool";

/** Lends the open transaction to a tool, which can neither end it nor keep it. */
export function lendTransaction(db: Database, work: (tx: Transaction) => unknown): unknown {
  let isOver = false;
  let misuse: Error | undefined;
  function refuse(message: string): never {
    misuse = new NonokaError("invalid_argument", message);
    throw misuse;
  }
  function assertOpen(): void {
    if (isOver) refuse("This call's transaction has ended. Use tx and its statements only until run returns.");
    // From here on, each statement would commit by itself.
    if (!db.inTransaction) refuse("SQLite has ended this call's transaction, after an error that was caught.");
  }

  function prepare(source: string): object {
    assertOpen();
    if (CONTROL.test(String(source).replace(COMMENTS, " ")))
      refuse(
        "A transactional tool cannot begin, commit or roll back by itself. Return to commit, throw to roll back, or use a SAVEPOINT.",
      );
    return guarded(db.prepare(source), assertOpen);
  }

  try {
    const result = work({ prepare } as Transaction);
    if (misuse) throw misuse;
    if (typeof (result as PromiseLike<unknown> | undefined)?.then !== "function") return result;
    // It fails at its next use of tx.
    Promise.resolve(result).catch(() => {});
    throw new NonokaError("invalid_tool", `It returned a promise. A transactional tool ${MUST_BE_SYNCHRONOUS}.`);
  } finally {
    isOver = true;
  }
}

/** Checks before each method of the statement. */
function guarded(statement: object, check: () => void): object {
  const proxy: object = new Proxy(statement, {
    get(_, name) {
      const member: unknown = Reflect.get(statement, name);
      if (typeof member !== "function") return member;
      return (...args: unknown[]) => {
        check();
        const result: unknown = member.apply(statement, args);
        // An iterator that is left open would keep the connection too busy to commit or roll back.
        if (name === "iterate") return [...(result as Iterable<unknown>)].values();
        return result === statement ? proxy : result;
      };
    },
  });
  return proxy;
}
