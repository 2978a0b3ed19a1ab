import { setImmediate } from "node:timers/promises";
import { searchTerms } from "@nonoka/core/store";
import type { Connection } from "../database/connection.js";
import { UNSYNCED } from "../database/transactions.js";
import type { Entries } from "./entries.js";

/**
 * The function it returns indexes the next batch of a scope's unindexed entries. Searches that wait for the same scope
 * share a batch. An entry leaves the queue in the transaction that indexes it, so any process can go on after a crash.
 */
export function reindexer(db: Connection<Entries>): (scope: string) => Promise<void> {
  const underWay = new Map<string, Promise<void>>();

  async function indexBatch(scope: string): Promise<void> {
    const rows = await db.read(({ unindexed }) => unindexed.nextBatch(scope));
    // Outside the transaction, so that other processes get the write lock meanwhile.
    const batch = rows.map(({ key, text }) => ({ key, terms: searchTerms(text) }));
    await db.write(UNSYNCED, ({ unindexed }) => {
      for (const { key, terms } of batch) unindexed.index(scope, key, terms);
    });
    await setImmediate();
  }

  return (scope) => {
    const batch = underWay.get(scope) ?? indexBatch(scope).finally(() => underWay.delete(scope));
    underWay.set(scope, batch);
    return batch;
  };
}
