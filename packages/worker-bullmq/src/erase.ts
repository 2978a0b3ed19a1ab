import { setTimeout as sleep } from "node:timers/promises";
import { NonokaError } from "@nonoka/core";
import { type Ownership, privateSessionId } from "@nonoka/runtime";
import type { StoredJobs } from "./backend.js";
import { checkCount, checkKeys, refuse } from "./checks.js";
import { type JobData, ownerOfJob } from "./jobs.js";
import { checkRequest, isSameOwner, ownershipOfJob } from "./ownership.js";

export interface EraseJobsOptions {
  /** The stored ids of the owner's sessions. They find the jobs that were queued without the owner's name. */
  sessionIds?: Iterable<string> | undefined;
  /** How long to wait for a job that a worker holds, before `session_busy`. 30,000 by default. */
  waitMs?: number | undefined;
}

const POLL_MS = 100;
const REMOVALS_AT_ONCE = 25;

/** Returns how many jobs it removed. */
export async function eraseJobs(
  stored: StoredJobs,
  whose: Required<Ownership>,
  options: EraseJobsOptions,
): Promise<number> {
  const { sessionIds = [], waitMs = 30_000 } = options;
  checkRequest("queue.erase", whose, []);
  checkKeys("queue.erase", options, ["sessionIds", "waitMs"]);
  checkCount("waitMs", waitMs);
  if (whose.owner === undefined || whose.tenant === undefined)
    refuse("queue.erase needs an owner and a tenant. The tenant is null for an owner who has none.");

  const sessions = new Set(sessionIds);
  const ids = new Set<string>();
  for await (const batch of stored.scan())
    for (const [id, isWanted] of await stored.read(batch, (data) => isTheirs(data, whose, sessions)))
      if (isWanted) ids.add(id);

  let erased = 0;
  for await (const id of stored.removeWaiting(ids)) if (ids.delete(id)) erased++;
  erased += await removeEach(stored, [...ids], waitMs);
  await stored.forgetEvents();
  return erased;
}

/** A job that a worker holds cannot be removed, and may be about to make a session. So it is waited for. */
async function removeEach(stored: StoredJobs, ids: readonly string[], waitMs: number): Promise<number> {
  let erased = 0;
  let deadline: number | undefined;
  for (let left = ids; ; await sleep(POLL_MS)) {
    const held: string[] = [];
    const remove = async (id: string, type: JobData["type"]): Promise<void> => {
      if (await stored.remove(id)) erased++;
      // A wake job holds no request, and ends when its session is deleted. So it is not waited for.
      else if (type === "wake") await stored.forgetError(id);
      else held.push(id);
    };
    for (let from = 0; from < left.length; from += REMOVALS_AT_ONCE) {
      const jobs = await stored.read(left.slice(from, from + REMOVALS_AT_ONCE), (data) => data.type);
      await Promise.all(jobs.map(([id, type]) => remove(id, type)));
    }
    if (held.length === 0) return erased;
    left = held;
    deadline ??= performance.now() + waitMs;
    if (performance.now() < deadline) continue;
    throw new NonokaError(
      "session_busy",
      `After ${waitMs} ms, workers still hold ${held.length} of this owner's jobs without having begun their runs. Erase the owner again later.`,
    );
  }
}

function isTheirs(data: JobData, whose: Ownership, sessions: ReadonlySet<string>): boolean {
  if (data.type === "sweep") return false;
  if (isSameOwner(ownerOfJob(data), whose)) return true;
  // A job that names another owner is left alone, even if it is for one of this owner's sessions.
  const { owner = whose.owner, tenant = whose.tenant } = data;
  if (sessions.size === 0 || !isSameOwner({ owner, tenant }, whose)) return false;
  return sessions.has(data.sessionId) || sessions.has(privateSessionId(data.sessionId, ownershipOfJob(data)));
}
