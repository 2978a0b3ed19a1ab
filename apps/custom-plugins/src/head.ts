import type { Lease, SessionSummary } from "@nonoka/core/store";

/** All of a session but its records, its snapshot and its inbox, which are large. */
export interface Head {
  id: string;
  /** Kept apart from the records, so that their loss is noticed. */
  length: number;
  /** The last lease. It has no `expiresAt` once it is released. */
  lease: Lease & { expiresAt?: number | undefined };
  /** Where the last append under this lease began, so that a repeat of it is known. */
  lastSeq?: number | undefined;
  summary?: SessionSummary | undefined;
}

/** An expired lease that nobody has taken still holds. */
export function isHeld({ lease }: Head, token: string): boolean {
  return lease.token === token && lease.expiresAt !== undefined;
}

export function liveLease({ lease: { token, holder, expiresAt = 0 } }: Head): Lease | undefined {
  return expiresAt > Date.now() ? { token, holder } : undefined;
}
