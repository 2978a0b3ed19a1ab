import { type Agent, type Awaitable, NonokaError } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import type { Logger, Runner, SessionInfo, SessionRef } from "@nonoka/runtime";
import { type Job, Worker } from "bullmq";
import { checkCount, QueueAddress, type QueueOptions } from "./connection.js";
import { type JobData, withoutText } from "./jobs.js";
import { QUIET_PERIODS } from "./patience.js";
import { perform } from "./perform.js";
import { BullQueue } from "./queue.js";
import { afterSetback } from "./setbacks.js";

export interface WorkerOptions<Deps = unknown> extends QueueOptions {
  /** Closed with the worker. */
  runner: Runner;
  agents: readonly Agent<Deps>[];
  /** Builds a run's deps each time that this worker takes it up. They are never put in a job. */
  deps?: ((session: SessionRef) => Awaitable<Deps>) | undefined;
  /** How many jobs it holds at once. 50 by default. A run with no commit for four `recoverEveryMs` makes room. */
  concurrency?: number | undefined;
  /** How often the fleet looks for interrupted sessions, and how long a silent worker keeps a job. 15,000 by default. */
  recoverEveryMs?: number | undefined;
  /** Told of failed jobs and of Redis outages. `console` by default. */
  logger?: Pick<Logger, "error"> | undefined;
}

export interface RunWorker {
  /** Takes no more jobs, gives each run `drainMs` (30,000) to reach a commit, and puts its job back in the queue. */
  close(options?: { drainMs?: number }): Promise<void>;
}

/** The Runner ends a run that keeps killing its workers. This stops a job that kills them before the run begins. */
const MAX_STALLS = 20;
const REPEAT_AFTER_MS = 60_000;
const SESSION_IS_GONE = /^session_(deleted|not_found):/;

/** Resolves once it is taking jobs, or rejects with `queue_unavailable`. Later outages it waits out. */
export function startWorker<Deps>(options: WorkerOptions<Deps>): Promise<RunWorker>;
export async function startWorker(options: WorkerOptions): Promise<RunWorker> {
  const { runner, agents, deps, concurrency = 50, recoverEveryMs = 15_000, logger = console } = options;
  checkCount("concurrency", concurrency);
  checkCount("recoverEveryMs", recoverEveryMs);
  const address = new QueueAddress(options);
  const queue = new BullQueue(address);
  const reportOutage = withoutRepeats((error) => logger.error({ error }, "The worker could not use Redis."));
  const wake = (session: SessionInfo): Promise<void> => queue.wakeAgain(session, QUIET_PERIODS * recoverEveryMs);
  const sweepLogger = { error: ({ error }: { error?: unknown }) => reportOutage(error) };
  const sweeper = runner.work({ agents, deps, everyMs: false, queue: { wake }, logger: sweepLogger });
  const place = { runner, agents, deps, sweeper, queue, recoverEveryMs, logger };
  const client = await address.connect(true).catch(async (error) => {
    await sweeper.close();
    throw error;
  });

  async function take(job: Job<JobData>): Promise<void> {
    const { data } = job;
    if (data.type === "sweep") return sweeper.sweep();
    try {
      await perform(place, job, data);
    } catch (error) {
      if (error instanceof NonokaError && error.code.startsWith("store_")) reportOutage(error);
      throw await afterSetback(job, error);
    }
  }

  const worker = new Worker<JobData>(address.name, take, {
    connection: client,
    prefix: address.prefix,
    concurrency,
    lockDuration: recoverEveryMs,
    stalledInterval: recoverEveryMs,
    maxStalledCount: MAX_STALLS,
    runRetryDelay: 500,
  });
  worker.on("error", reportOutage);
  worker.on("failed", (job, { message }) => {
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
      // With Redis gone the jobs cannot be put back, and will be taken up as stalled.
      await address.within(idle).catch(reportOutage);
      await queue.close();
      client.disconnect();
    }
  }
  let closing: Promise<void> | undefined;
  return { close: (drain) => (closing ??= close(drain)) };
}

/** A client that is reconnecting fails in the same way twice a second. */
function withoutRepeats(report: (message: string) => void): (error: unknown) => void {
  const seen = new Set<string>();
  return (error) => {
    const message = messageOf(error);
    if (seen.has(message)) return;
    seen.add(message);
    setTimeout(() => seen.delete(message), REPEAT_AFTER_MS).unref();
    report(message);
  };
}
