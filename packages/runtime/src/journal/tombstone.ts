import type { Tombstone } from "@nonoka/core/store";

const TOMBSTONE_DAYS = 30;
const KEEP_MS = TOMBSTONE_DAYS * 24 * 60 * 60 * 1000;

/** When the session of each request was deleted, by the digest of its `requestId`. */
type DeletedRequests = Record<string, number>;

/** Remembers a deleted session's requests, so that a late repeat of one does not run it all again. */
export function tombstoneFor(requestKeys: readonly string[], earlier: string | undefined): Tombstone | undefined {
  if (requestKeys.length === 0) return undefined;
  const now = Date.now();
  const deleted = [...recentIn(earlier), ...requestKeys.map((key) => [key, now])];
  return { text: JSON.stringify(Object.fromEntries(deleted)), keepMs: KEEP_MS };
}

export function wasDeleted(tombstone: string | undefined, requestKey: string): boolean {
  return recentIn(tombstone).some(([key]) => key === requestKey);
}

function recentIn(tombstone = "{}"): [string, number][] {
  return Object.entries(JSON.parse(tombstone) as DeletedRequests).filter(([, at]) => Date.now() - at < KEEP_MS);
}
