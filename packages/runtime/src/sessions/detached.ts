import { randomUUID } from "node:crypto";
import type { Termination } from "@nonoka/core";
import { JOURNAL_FORMAT } from "@nonoka/core/internal";
import { digest } from "../journal/digest.js";
import { thisHolder } from "../journal/holder.js";
import { acquireLease, sessionBusy } from "../journal/lease.js";
import { wasDeleted } from "../journal/tombstone.js";
import { Journal } from "../journal/writer.js";
import type { DetachedRun, DetachedStart } from "../programs/contract/detached-run.js";
import { digestOfRequest } from "../programs/contract/program.js";
import { assertSessionId } from "./access.js";
import type { Environment } from "./environment.js";

/** Creates a session with a run for a worker to begin or, with `skipped`, one that is never to be. Safe to repeat. */
export async function startDetached(env: Environment, run: DetachedRun, skipped?: Termination): Promise<DetachedStart> {
  const { sessionId, agent, request, owner, tenant, approval, replyTo } = run;
  assertSessionId(sessionId);
  // Without the lease, which would keep that session's own worker out.
  const found = await standingOf(env, run);
  if (found) return found;

  const lease = await acquireLease(env.store, sessionId, env.leaseMs);
  if (!lease) throw sessionBusy(sessionId);
  const journal = new Journal(env, lease);
  try {
    const key = digest(run.requestId);
    if (lease.length > 0) return (await standingOf(env, run)) ?? "taken";
    if (wasDeleted(lease.tombstone, key)) return "started";
    await journal.load();
    const stamp = { format: JOURNAL_FORMAT, agent };
    const asked = { key, digest: digestOfRequest(request) };
    journal.stage({ type: "session_created", ...stamp, nonce: randomUUID(), owner, tenant });
    journal.stage({
      type: "run_started",
      ...stamp,
      holder: thisHolder(),
      ...request,
      approval,
      replyTo,
      request: asked,
    });
    journal.stage(
      skipped ? { type: "run_ended", status: "cancelled", termination: skipped } : { type: "run_waiting", isDue: true },
    );
    await journal.commitAndRelease();
  } finally {
    await journal.close();
  }
  for (const worker of env.workers) worker.nudge();
  return "started";
}

/** Undefined if there is no such session. */
async function standingOf({ reads }: Environment, run: DetachedRun): Promise<DetachedStart | undefined> {
  const row = await reads.describe(run.sessionId);
  if (!row) return undefined;
  if (row.agent !== run.agent || row.owner !== run.owner || row.tenant !== run.tenant) return "taken";
  const [started] = (await reads.read(run.sessionId, 1, { count: 1, bytes: 0 })).records;
  return started?.includes(`"key":"${digest(run.requestId)}"`) ? "started" : "exists";
}
