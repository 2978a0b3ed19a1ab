import { setTimeout as sleep } from "node:timers/promises";
import { type MemoryBackend, memoryScopeOf, NonokaError } from "@nonoka/core";
import { within } from "../journal/outages.js";
import type { Ownership } from "./access.js";
import { cancelSession } from "./cancel.js";
import { deleteSession } from "./delete.js";
import type { Environment } from "./environment.js";
import { allSessions } from "./list.js";

export interface EraseOptions extends Pick<Ownership, "tenant"> {
  /** The queue that their runs are sent to, such as `runQueue()`. */
  queue?: { erase(whose: Required<Ownership>, known: { sessionIds: readonly string[] }): Promise<number> } | undefined;
  /** Their memories' scopes, where you gave `recall` and `memoryTools` a scope of your own. */
  memoryScopes?: readonly string[] | undefined;
}

/** How many of each there were. */
export type Erased = Record<"sessions" | "memories" | "jobs", number>;

const BUSY_WAIT_MS = 50;

/** Jobs go first, since they make sessions, and sessions make memories. After a failure it can simply be called again. */
export async function eraseOwner(env: Environment, owner: string, options: EraseOptions): Promise<Erased> {
  const { tenant = null, queue, memoryScopes = [] } = options;
  if (options.tenant === undefined) await assertNoTenant(env, owner);
  const whose = { owner, tenant };
  const jobs = queue ? await queue.erase(whose, { sessionIds: await sessionIdsOf(env, whose) }) : 0;
  const sessions = await eraseSessions(env, whose);
  let memories = 0;
  for (const scope of [memoryScopeOf(whose), ...memoryScopes])
    if (env.memory) memories += await eraseMemories(env.memory, scope);
  return { sessions, memories, jobs };
}

/** Another tenant may have an owner of the same name, who is someone else. */
async function assertNoTenant(env: Environment, owner: string): Promise<void> {
  for await (const { tenant } of allSessions(env, { owner })) {
    if (tenant === undefined) continue;
    const fix = `Name it, or ask for the owner who has none: { tenant: null } in code, withoutTenant=true over HTTP.`;
    throw new NonokaError("invalid_argument", `An owner "${owner}" has sessions in the tenant "${tenant}". ${fix}`);
  }
}

/** A job that names one of these is the owner's, though it may not say so. */
async function sessionIdsOf(env: Environment, whose: Ownership): Promise<string[]> {
  const ids: string[] = [];
  for await (const { id } of allSessions(env, whose)) ids.push(id);
  return ids;
}

/** Runs under way are cancelled, and waited for. A fork has its original's owner, and so is among these. */
async function eraseSessions(env: Environment, whose: Ownership): Promise<number> {
  // Long enough for a tool to stop, or for the lease of a process that has died to end.
  const hasTime = within(env.leaseMs + env.graceMs);
  const cancelled = new Set<string>();
  let erased = 0;
  for (let isEmpty = false; !isEmpty; ) {
    isEmpty = true;
    let busy: unknown;
    for await (const { id, damaged } of allSessions(env, whose)) {
      try {
        // The index may be all that still knows whose it is.
        if (!(await deleteSession(env, id, damaged ? {} : whose))) continue;
        erased++;
      } catch (error) {
        if (!(error instanceof NonokaError && error.code === "session_busy")) throw error;
        busy = error;
        // It may have been deleted meanwhile, or be damaged. The next round tells.
        if (!cancelled.has(id))
          await cancelSession(env, id, whose).then(
            () => cancelled.add(id),
            () => {},
          );
      }
      isEmpty = false;
    }
    if (busy && !hasTime()) throw busy;
    if (busy) await sleep(BUSY_WAIT_MS);
  }
  return erased;
}

async function eraseMemories(memory: MemoryBackend, scope: string): Promise<number> {
  let erased = 0;
  let last = "";
  for (;;) {
    const ids = (await memory.list(scope)).entries.map(({ id }) => id);
    if (ids.length === 0) return erased;
    if (ids.join() === last)
      throw new NonokaError(
        "store_corrupt",
        "The memory still lists entries that it was told to delete. Check its backend.",
      );
    last = ids.join();
    erased += (await Promise.all(ids.map((id) => memory.delete(scope, id)))).filter(Boolean).length;
  }
}
