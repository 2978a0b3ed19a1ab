import { NonokaError } from "@nonoka/core";
import { acquireLease, sessionBusy } from "../journal/lease.js";
import { JournalReader } from "../journal/reader.js";
import { tombstoneFor } from "../journal/tombstone.js";
import { findRow, type OwnerOption } from "./access.js";
import type { Environment } from "./environment.js";

export interface DeleteOptions extends OwnerOption {
  /** Deletes it only if its journal still has this `length`, so that one taken up since it was listed is spared. */
  ifLength?: number | undefined;
}

export async function deleteSession(
  env: Environment,
  sessionId: string,
  { owner, ifLength }: DeleteOptions,
): Promise<boolean> {
  const { store } = env;
  if (!(await findRow(env, sessionId, owner))) return false;
  const lease = await acquireLease(store, sessionId, env.leaseMs);
  if (!lease) throw sessionBusy(sessionId);
  let isDeleted = false;
  try {
    if (ifLength !== undefined && lease.length !== ifLength) return false;
    env.cache.remove(sessionId);
    const tombstone = tombstoneFor(await requestKeysOf(env, sessionId), lease.tombstone);
    isDeleted = await store.delete(sessionId, lease.token, tombstone);
    return isDeleted;
  } finally {
    if (!isDeleted) await store.release(sessionId, lease.token).catch(() => {});
  }
}

/** Of a damaged session, those that can still be read: deleting it must work. */
async function requestKeysOf({ store }: Environment, sessionId: string): Promise<string[]> {
  const keys: string[] = [];
  try {
    for await (const page of new JournalReader(store, sessionId).pages())
      for (const record of page) if (record.type === "run_started" && record.request) keys.push(record.request.key);
  } catch (error) {
    if (!(error instanceof NonokaError && error.code === "store_corrupt")) throw error;
  }
  return keys;
}
