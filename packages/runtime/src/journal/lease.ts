import { randomUUID } from "node:crypto";
import { type CheckpointStore, NonokaError } from "@nonoka/core";
import type { SessionRow } from "@nonoka/core/store";
import { isDead, thisHolder } from "./holder.js";

export const MAX_SESSION_ID_LENGTH = 200;

export interface HeldLease {
  sessionId: string;
  token: string;
  /** The journal's length when the lease was taken. */
  length: number;
  unread: number;
  tombstone?: string | undefined;
}

/** Undefined if a live process holds the session. A holder that is known to be dead is replaced at once. */
export async function acquireLease(
  store: CheckpointStore,
  sessionId: string,
  ttlMs: number,
): Promise<HeldLease | undefined> {
  const claim = { token: randomUUID(), holder: thisHolder(), ttlMs };
  let answer = await store.acquire(sessionId, claim);
  if (answer.status === "busy" && isKnownDead(store, answer.lease.holder)) {
    answer = await store.acquire(sessionId, { ...claim, replace: answer.lease.token });
  }
  if (answer.status === "busy") return undefined;
  return { sessionId, token: claim.token, ...answer };
}

/** Machines cloned from one image look like one place, so only a local store may trust what a process can see. */
export function isKnownDead(store: CheckpointStore, holder: string | undefined): boolean {
  return store.local && isDead(holder);
}

export function isHeld(store: CheckpointStore, { lease }: Pick<SessionRow, "lease">): boolean {
  return lease !== undefined && !isKnownDead(store, lease.holder);
}

export function sessionBusy(sessionId: string): NonokaError {
  return new NonokaError(
    "session_busy",
    `Session "${sessionId}" is running elsewhere. Try again once it stops, or cancel it.`,
  );
}
