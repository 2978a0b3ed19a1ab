import type { Lease, SessionSummary } from "@nonoka/core/store";

/** What the indexes file a session by. It is also all that is known of a session whose summary is damaged. */
export type Indexed = Pick<SessionSummary, "agent" | "owner" | "tenant" | "status" | "createdAt" | "wakeAt">;

/** What it takes to lease, index and delete a session. Its summary, records, snapshot, blobs and inbox lie apart. */
export interface Head {
  id: string;
  /** Kept apart from the records, so that their loss is noticed. */
  length: number;
  /** The last lease. It has no `expiresAt` once it is released. */
  lease: Lease & { expiresAt?: number | undefined };
  /** Where the last append under this lease began, so that a repeat of it is known. */
  lastSeq?: number | undefined;
  /** Absent until the first record. */
  indexed?: Indexed | undefined;
}

export function indexedOf({ agent, owner, tenant, status, createdAt, wakeAt }: SessionSummary): Indexed {
  return { agent, owner, tenant, status, createdAt, wakeAt };
}

/** An expired lease that nobody has taken still holds. */
export function isHeld({ lease }: Head, token: string): boolean {
  return lease.token === token && lease.expiresAt !== undefined;
}

export function liveLease({ lease: { token, holder, expiresAt = 0 } }: Head): Lease | undefined {
  return expiresAt > Date.now() ? { token, holder } : undefined;
}
