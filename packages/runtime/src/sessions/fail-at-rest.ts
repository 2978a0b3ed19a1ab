import { setTimeout as sleep } from "node:timers/promises";
import type { Termination } from "@nonoka/core";
import { JOURNAL_FORMAT, type Session } from "@nonoka/core/internal";
import { thisHolder } from "../journal/holder.js";
import { acquireLease } from "../journal/lease.js";
import { Journal } from "../journal/writer.js";
import type { Environment } from "./environment.js";

/** Long enough for this process's own lease to be given up. Any other holder runs the same code, and sees for itself. */
const TRIES = 10;
const BUSY_WAIT_MS = 50;

/** Fails the session's run, unless that has ended or been taken up meanwhile. */
export async function failAtRest(
  env: Environment,
  { id, nonce, root }: Session,
  termination: Termination,
): Promise<void> {
  const { number } = root.run;
  for (let tries = 0; tries < TRIES && !env.closed; tries++, await sleep(BUSY_WAIT_MS)) {
    const lease = await acquireLease(env.store, id, env.leaseMs);
    if (!lease) continue;
    const journal = new Journal(env, lease);
    try {
      const session = await journal.load();
      const { run } = session.root;
      if (session.nonce !== nonce || run.number !== number || (run.status !== "waiting" && run.status !== "paused"))
        return;
      if (journal.cancelRequested) return;
      journal.stage({ type: "run_resumed", format: JOURNAL_FORMAT, holder: thisHolder(), takeover: false });
      journal.stage({ type: "run_ended", status: "failed", termination });
      return await journal.commitAndRelease();
    } finally {
      await journal.close();
    }
  }
}
