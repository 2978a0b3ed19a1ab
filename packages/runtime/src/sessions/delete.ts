import { NonokaError } from "@nonoka/core";
import { acquireLease, sessionBusy } from "../journal/lease.js";
import { JournalReader } from "../journal/reader.js";
import { tombstoneFor } from "../journal/tombstone.js";
import { findRow, type Ownership } from "./access.js";
import type { Environment } from "./environment.js";
import { isSameSession } from "./visit.js";

export interface DeleteOptions extends Ownership {
  /** Deletes it only if its journal still has this `length`, so that one taken up since it was listed is spared. */
  ifLength?: number | undefined;
}

export async function deleteSession(env: Environment, givenId: string, options: DeleteOptions): Promise<boolean> {
  const { store } = env;
  const { ifLength } = options;
  const row = await findRow(env, givenId, options);
  if (!row) return false;
  const sessionId = row.id;
  const lease = await acquireLease(store, sessionId, env.leaseMs);
  if (!lease) throw sessionBusy(sessionId);
  let isDeleted = false;
  try {
    if (ifLength !== undefined && lease.length !== ifLength) return false;
    if (!isSameSession(row, await env.reads.describe(sessionId))) return false;
    env.cache.remove(sessionId);
    const tombstone = tombstoneFor(await requestKeysOf(env, sessionId), lease.tombstone);
    isDeleted = await store.delete(sessionId, lease.token, tombstone);
    return isDeleted;
  } finally {
    if (!isDeleted) await store.release(sessionId, lease.token).catch(() => {});
  }
}

/** Of a damaged session, those that can still be read: deleting it must work. */
async function requestKeysOf({ reads }: Environment, sessionId: string): Promise<string[]> {
  const keys: string[] = [];
  try {
    for await (const page of new JournalReader(reads, sessionId).pages())
      for (const record of page) if ("request" in record && record.request) keys.push(record.request.key);
  } catch (error) {
    if (!(error instanceof NonokaError && error.code === "store_corrupt")) throw error;
  }
  return keys;
}
