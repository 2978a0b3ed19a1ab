import { setTimeout as sleep } from "node:timers/promises";
import { NonokaError, OutcomeUnknownError, TransientError } from "@nonoka/core";
import { decodeResult, messageOf, type Once, rolledBack } from "@nonoka/core/internal";
import { stateOf } from "../database/errors.js";
import { encodeText } from "../database/text.js";
import { Attempt, type AttemptSettings, type CallKey, type Ending } from "./attempt.js";
import type { Transaction } from "./tool-transaction.js";

const MAX_CONFLICTS = 10;
const MAX_DELAY_MS = 1000;

/** Makes transactions until one ends for a reason other than a conflict or an outage. */
export function onceOnPostgres(settings: AttemptSettings): Once<Transaction> {
  const { db } = settings;
  let hasAnswered = false;

  async function transact(key: CallKey, work: (tx: Transaction) => unknown, signal: AbortSignal): Promise<Ending> {
    await db.open();
    hasAnswered = true;
    return db.connections.lend((client) => new Attempt(settings, client, signal).run(key, work));
  }

  return async ({ idempotencyKey, owner, tenant, signal, progress }, work) => {
    const key = { key: encodeText(idempotencyKey), owner: encodeText(owner), tenant: encodeText(tenant) };
    for (let tries = 0, conflicts = 0, hasSaid = false; ; tries++) {
      signal.throwIfAborted();
      const ending = await transact(key, work, signal).catch((error: unknown) => {
        if (error instanceof OutcomeUnknownError || error === signal.reason) throw error;
        if (!isOutage(error)) throw rolledBack(error);
        // A server that has never answered is more likely a wrong url, which waiting would hide.
        if (!hasAnswered) throw new TransientError(messageOf(error), { cause: error });
        if (!hasSaid) progress(`Waiting for the database. ${messageOf(error)}`);
        hasSaid = true;
      });
      if (ending?.status === "committed") return decodeResult(ending.result);
      if (ending?.status === "rolled_back") throw rolledBack(ending.error);
      if (ending?.status === "conflict" && ++conflicts === MAX_CONFLICTS) {
        const { error: cause } = ending;
        throw new TransientError(`It kept conflicting with other transactions (${messageOf(cause)}).`, { cause });
      }
      await sleep(Math.random() * Math.min(10 * 2 ** tries, MAX_DELAY_MS), undefined, { signal }).catch(() => {});
    }
  };
}

/** The server is unreachable, restarting or out of connections, which mends without a change of settings. */
function isOutage(error: unknown): boolean {
  if (!(error instanceof NonokaError) || error.code !== "store_unavailable" || error.cause === undefined) return false;
  const state = stateOf(error.cause);
  return state === undefined || /^(08|57P0|53300|25P03)/.test(state);
}
