import { type Agent, type Awaitable, NonokaError, type Schedule, type Workflow } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import type { Logger, Runner, SessionInfo, SessionRef, Worker as Sweeper } from "@nonoka/runtime";
import type { Job } from "bullmq";
import { QueueAddress, type QueueOptions } from "./address.js";
import { catalogOf } from "./catalog.js";
import { checkCount } from "./checks.js";
import { parseFailure, retryOrFail } from "./failures.js";
import { type JobData, withoutText } from "./jobs.js";
import { perform } from "./perform.js";
import { BullQueue } from "./queue.js";
import { withoutRepeats } from "./quiet-logger.js";
import { QUIET_PERIODS } from "./time-limits.js";

export interface WorkerOptions<Deps = unknown> extends QueueOptions {
  /** Closed with the worker. */
  runner: Runner;
  agents?: readonly Agent<Deps>[] | undefined;
  /** With those that `w.start` starts. A schedule's or a background tool's need not be listed. */
  workflows?: readonly Workflow<unknown, unknown, Deps>[] | undefined;
  /** Any number of workers may keep the same one. */
  schedules?: readonly Schedule<Deps>[] | undefined;
  /** Builds a run's deps each time that this worker takes it up. They are never put in a job. */
  deps?: ((session: SessionRef) => Awaitable<Deps>) | undefined;
  /** How many jobs it holds at once. 50 by default. A run with no commit for four `recoverEveryMs` makes room. */
  concurrency?: number | undefined;
  /** How often the fleet looks for interrupted sessions, and how long a silent worker keeps a job. 15,000 by default. */
  recoverEveryMs?: number | undefined;
  /** How often this worker looks for sessions and schedules that are due. 250 by default. */
  pollMs?: number | undefined;
  /** Told of failed jobs and of the queue's outages. `console` by default. */
  logger?: Pick<Logger, "error"> | undefined;
}

export interface RunWorker {
  /** Takes no more jobs, gives each run `drainMs` (30,000) to reach a commit, and puts its job back in the queue. */
  close(options?: { drainMs?: number }): Promise<void>;
}

/** The Runner ends a run that keeps killing its workers. This stops a job that kills them before the run begins. */
const MAX_STALLS = 20;
const SESSION_IS_GONE = /^session_(deleted|not_found):/;

/**
 * Starts a worker that executes the queue's runs. It resolves once the worker is taking jobs, or rejects with
 * `queue_unavailable`. After that, the worker waits out any outage.
 *
 * @example
 * ```ts
 * import { defineAgent } from "@nonoka/core";
 * import { openai } from "@nonoka/provider-openai";
 * import { Runner } from "@nonoka/runtime";
 * import { redisStore } from "@nonoka/store-redis";
 * import { startWorker } from "@nonoka/worker-bullmq";
 *
 * const url = "redis://127.0.0.1:6379";
 * const runner = new Runner({ providers: [openai()], checkpoint: redisStore({ url }) });
 * const support = defineAgent({ name: "support", model: "openai/gpt-5" });
 * const worker = await startWorker({ url, runner, agents: [support] });
 * process.once("SIGTERM", () => worker.close());
 * ```
 */
export function startWorker<Deps>(options: WorkerOptions<Deps>): Promise<RunWorker>;
export async function startWorker(options: WorkerOptions): Promise<RunWorker> {
  const { runner, agents, workflows, schedules, deps, logger = console } = options;
  const { concurrency = 50, recoverEveryMs = 15_000, pollMs = 250 } = options;
  checkCount("concurrency", concurrency);
  checkCount("recoverEveryMs", recoverEveryMs);
  checkCount("pollMs", pollMs);
  const address = new QueueAddress(options);
  const queue = new BullQueue(address);
  const quietLogger = withoutRepeats(logger);
  const reportOutage = (error: unknown): void =>
    quietLogger.error({ error: messageOf(error) }, `The worker could not use ${address.server}.`);
  const retry = { restMs: QUIET_PERIODS * recoverEveryMs, since: Date.now() };

  const wake = (session: SessionInfo): Promise<boolean> => queue.wake(session, retry);

  const connection = await (await address.backend()).connectWorker(reportOutage);
  let sweeper: Sweeper;
  try {
    const work = { agents, workflows, schedules, deps, pollMs };
    sweeper = runner.work({ ...work, everyMs: false, queue: { wake }, logger: quietLogger });
  } catch (error) {
    connection.disconnect();
    throw error;
  }
  const catalog = catalogOf({ agents, workflows, schedules });
  const ctx = { runner, catalog, deps, sweeper, queue, recoverEveryMs, logger, quietLogger };

  async function take(job: Job<JobData>): Promise<void> {
    const { data } = job;
    if (data.type === "sweep") return sweeper.sweep();
    try {
      await perform(ctx, job, data);
    } catch (error) {
      if (error instanceof NonokaError && error.code.startsWith("store_")) reportOutage(error);
      throw await retryOrFail(job, error);
    }
  }

  const worker = connection.startWorker(take, {
    concurrency,
    lockDuration: recoverEveryMs,
    stalledInterval: recoverEveryMs,
    maxStalledCount: MAX_STALLS,
    runRetryDelay: 500,
  });
  worker.on("error", reportOutage);
  worker.on("failed", (job, { message }) => {
    // A session that stays stuck, say after a bad deploy, is told of once. `queue.failures()` goes on showing it.
    if (job?.data.type === "wake" && job.data.failed?.code === parseFailure(message).code) return;
    const sessionId = job && "sessionId" in job.data ? job.data.sessionId : undefined;
    logger.error({ sessionId, error: message }, job?.finishedOn ? "A job failed." : "A job will be tried again.");
    // What was meant for a deleted session must not outlive it by the week that a failed job is kept.
    if (SESSION_IS_GONE.test(message) && (job?.data.type === "start" || job?.data.type === "resume"))
      job.updateData(withoutText(job.data)).catch(() => {});
  });

  const requestSweep = (): Promise<void> => queue.requestSweep(recoverEveryMs).catch(reportOutage);
  const timer = setInterval(requestSweep, recoverEveryMs);
  await requestSweep();

  async function close(drain?: { drainMs?: number }): Promise<void> {
    clearInterval(timer);
    const idle = worker.close();
    try {
      await runner.close(drain);
    } finally {
      // With the server gone the jobs cannot be put back, and will be taken up as stalled.
      await address.within(idle).catch(reportOutage);
      await queue.close();
      connection.disconnect();
    }
  }
  let closing: Promise<void> | undefined;
  return { close: (drain) => (closing ??= close(drain)) };
}
