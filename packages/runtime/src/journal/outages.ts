import { setTimeout as sleep } from "node:timers/promises";
import { type CheckpointStore, NonokaError } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";

/** The part of a store that reads one session. */
export type StoreReads = Pick<CheckpointStore, "read" | "readSnapshot" | "readBlob" | "readInbox" | "describe">;

const PERMANENT_FAULTS = ["store_corrupt", "store_read_only", "format_too_new", "invalid_argument", "lease_lost"];

/** Tries again what has failed, for as long as `mayGoOn`. It then throws the last failure. */
export async function waitOutOutage<T>(failure: unknown, mayGoOn: () => boolean, again: () => Promise<T>): Promise<T> {
  let cause = failure;
  for (let delayMs = 10; mayGoOn() && !isPermanent(cause); delayMs = Math.min(delayMs * 2, 500)) {
    await sleep(delayMs);
    try {
      return await again();
    } catch (error) {
      cause = error;
    }
  }
  throw cause;
}

/** True for the next `ms` milliseconds. */
export function within(ms: number): () => boolean {
  const deadline = Date.now() + ms;
  return () => Date.now() < deadline;
}

export function asStoreError(cause: unknown, sessionId: string, action: "read" | "saved"): NonokaError {
  if (cause instanceof NonokaError) return cause;
  const message = `Session "${sessionId}" could not be ${action} (${messageOf(cause)}). Resume it once the store is back.`;
  return new NonokaError("store_unavailable", message, { cause });
}

/** Reads that wait out an outage for `retryMs`, as writes do, unless the Runner is closing. */
export function patientReads(store: CheckpointStore, retryMs: number, isClosed: () => boolean): StoreReads {
  function patiently<T>(sessionId: string, read: () => Promise<T>): Promise<T> {
    return read().catch((failure) => {
      const hasTime = within(retryMs);
      return waitOutOutage(failure, () => hasTime() && !isClosed(), read).catch((cause) => {
        throw asStoreError(cause, sessionId, "read");
      });
    });
  }
  return {
    read: (id, from, limit) => patiently(id, () => store.read(id, from, limit)),
    readSnapshot: (id) => patiently(id, () => store.readSnapshot(id)),
    readBlob: (id, key) => patiently(id, () => store.readBlob(id, key)),
    readInbox: (id, limit) => patiently(id, () => store.readInbox(id, limit)),
    describe: (id) => patiently(id, () => store.describe(id)),
  };
}

function isPermanent(error: unknown): boolean {
  return error instanceof NonokaError && PERMANENT_FAULTS.includes(error.code);
}
