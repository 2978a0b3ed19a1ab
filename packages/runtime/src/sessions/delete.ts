import { acquireLease, sessionBusy } from "../journal/lease.js";
import type { Environment } from "../run/environment.js";
import { findRow, type OwnerOption } from "./access.js";

export interface DeleteOptions extends OwnerOption {
  /** Deletes it only if its journal still has this `length`, so that one taken up since it was listed is spared. */
  ifLength?: number | undefined;
}

export async function deleteSession(
  env: Environment,
  sessionId: string,
  { owner, ifLength }: DeleteOptions,
): Promise<boolean> {
  if (!(await findRow(env, sessionId, owner))) return false;
  const lease = await acquireLease(env.store, sessionId, env.leaseMs);
  if (!lease) throw sessionBusy(sessionId);
  if (ifLength === undefined || lease.length === ifLength) return env.store.delete(sessionId, lease.token);
  await env.store.release(sessionId, lease.token);
  return false;
}
