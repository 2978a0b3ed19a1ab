import { MAX_TIMEOUT_MS, messageOf } from "@nonoka/core/internal";
import type { SessionRef } from "@nonoka/runtime";
import type { Job } from "bullmq";
import { hasCode } from "./failures.js";
import type { JobData, WakeJob } from "./jobs.js";
import { ownershipOfJob } from "./ownership.js";
import type { WorkerContext } from "./worker-context.js";

/** For how many periods of `recoverEveryMs` a job that shows no progress keeps its place in a worker. */
export const QUIET_PERIODS = 4;

/**
 * Settles with the run, or resolves once the session has stopped making commits. The run then goes on in this process
 * with no job, which is safe because the sweep finds it if the process dies or drains.
 */
export async function untilDoneOrQuiet(ctx: WorkerContext, job: Job<JobData>, run: Promise<void>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const quiet = new Promise<WakeJob>((resolve) => {
    let last = { length: -1, periods: 0 };
    async function look(): Promise<void> {
      const { data } = job;
      // Until the journal has the request, the job is its only copy.
      if (data.type !== "wake") return;
      const { length = 0 } = (await ctx.runner.describeSession(data.sessionId, ownershipOfJob(data))) ?? {};
      last = { length, periods: length === last.length ? last.periods + 1 : 0 };
      if (last.periods >= QUIET_PERIODS) resolve(data);
    }
    // A store that cannot be read holds every run up, and taking more jobs would not help.
    timer = setInterval(() => look().catch(() => {}), ctx.recoverEveryMs);
  });
  const left = await Promise.race([run, quiet]).finally(() => clearInterval(timer));
  if (!left) return;
  run.catch((error) => {
    if (hasCode(error, "runner_closed", "lease_lost", "session_busy")) return;
    ctx.logger.error({ sessionId: left.sessionId, error: messageOf(error) }, "A run was interrupted.");
  });
}

/**
 * Builds the deps, and fails the attempt if they hang. The job is still the only copy of its request, so it cannot end
 * early as a quiet run's job does. Each attempt gets twice as long as the one before.
 */
export async function depsInTime(ctx: WorkerContext, job: Job<JobData>, session: SessionRef): Promise<unknown> {
  const limitMs = Math.min(QUIET_PERIODS * ctx.recoverEveryMs * 2 ** job.attemptsMade, MAX_TIMEOUT_MS);
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    const expire = (): void => reject(new Error(`The deps were not built in ${limitMs} ms.`));
    timer = setTimeout(expire, limitMs).unref();
  });
  try {
    return await Promise.race([ctx.deps?.(session), late]);
  } finally {
    clearTimeout(timer);
  }
}
