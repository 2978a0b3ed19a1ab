import { createHash, randomUUID } from "node:crypto";
import { NonokaError } from "@nonoka/core";
import type { Ownership, SessionInfo } from "@nonoka/runtime";
import type { JobsOptions } from "bullmq";
import { QueueAddress, type QueueOptions } from "./address.js";
import { type ProducerConnection, WEEK_SECONDS } from "./backend.js";
import { type EraseJobsOptions, eraseJobs } from "./erase.js";
import { parseFailure } from "./failures.js";
import {
  type JobData,
  ownerOfJob,
  type ResumeRequest,
  resumeJob,
  type SessionJob,
  type StartJob,
  type StartRequest,
  startJob,
  type WakeJob,
  type WorkflowRequest,
  workflowJob,
} from "./jobs.js";
import { type RetryPolicy, type StoredWake, Wakes } from "./wakes.js";

export interface FailedJob extends Pick<SessionJob, "type" | "agent" | "sessionId" | "owner"> {
  tenant?: string | undefined;
  /** The error's code, or `error` if it had none. */
  code: string;
  message: string;
  failedAt: number;
}

export type QueueCounts = Record<"waiting" | "active" | "delayed" | "failed", number>;

/** Agents and workflows are given by name. How a run ends is in the store: `runner.watch` follows it from any process. */
export interface RunQueue {
  /** The session exists once a worker has taken the job. With a `requestId`, the call is safe to repeat. */
  start(agent: string, request: StartRequest): Promise<{ sessionId: string }>;
  /** The same for a workflow. As with `runner.runWorkflow`, the same `sessionId` and input are also the same run. */
  startWorkflow(workflow: string, input?: unknown, request?: WorkflowRequest): Promise<{ sessionId: string }>;
  resume(agent: string, sessionId: string, request?: ResumeRequest): Promise<void>;
  /** Has a worker go on with the session if it is interrupted or due. Gives false if it has a job already. */
  wake(session: SessionInfo): Promise<boolean>;
  /**
   * Removes an owner's jobs, in every state, and gives how many there were. `runner.eraseOwner(owner, { tenant, queue })`
   * calls it. The tenant is null for an owner who has none.
   */
  erase(whose: Required<Ownership>, options?: EraseJobsOptions): Promise<number>;
  /** The jobs that were given up, newest first. The last 10,000 are kept, for a week. */
  failures(limit?: number): Promise<FailedJob[]>;
  counts(): Promise<QueueCounts>;
  /** Rejects with `queue_unavailable` unless the server answers. */
  check(): Promise<void>;
  close(): Promise<void>;
}

/** A fault that may pass gets ten attempts, over about eight minutes. */
const JOB_OPTIONS: JobsOptions = {
  attempts: 10,
  backoff: { type: "exponential", delay: 1000 },
  removeOnComplete: true,
  removeOnFail: { age: WEEK_SECONDS, count: 10_000 },
  stackTraceLimit: 1,
};

/**
 * Where runs wait for workers. It connects when it is first used.
 *
 * @example
 * ```ts
 * import { runQueue } from "@nonoka/worker-bullmq";
 *
 * const queue = runQueue({ url: "redis://127.0.0.1:6379" });
 * const { sessionId } = await queue.start("support", { prompt: "Refund order 7", requestId: "ticket-7" });
 * await queue.close();
 * ```
 */
export function runQueue(options: QueueOptions): RunQueue {
  return new BullQueue(new QueueAddress(options));
}

export class BullQueue implements RunQueue {
  readonly #address: QueueAddress;
  readonly #wakes = new Wakes({
    read: (jobId) => this.#readWake(jobId),
    add: (jobId, job) => this.#add(job, { jobId }),
    remove: (jobId) => this.#removeFailed(jobId),
  });
  readonly #adding = new Map<string, Promise<void>>();
  readonly #underWay = new Set<Promise<unknown>>();
  #opening: Promise<ProducerConnection> | undefined;
  #isClosed = false;

  constructor(address: QueueAddress) {
    this.#address = address;
  }

  async start(agent: string, request: StartRequest): Promise<{ sessionId: string }> {
    return this.#addStart(startJob(agent, request), request);
  }

  async startWorkflow(
    workflow: string,
    input?: unknown,
    request: WorkflowRequest = {},
  ): Promise<{ sessionId: string }> {
    return this.#addStart(workflowJob(workflow, input, request), request);
  }

  async resume(agent: string, sessionId: string, request: ResumeRequest = {}): Promise<void> {
    await this.#add(resumeJob(agent, sessionId, request));
  }

  /** With `retry`, it also replaces a job that has failed. */
  wake(session: SessionInfo, retry?: RetryPolicy): Promise<boolean> {
    return this.#wakes.add(wakeJobId(session), session, retry);
  }

  /** Whether this job still has a request to make. */
  async isUnrecorded(jobId: string): Promise<boolean> {
    const job = await this.#use(({ queue }) => queue.getJob(jobId));
    return job?.data.type === "start" && !job.finishedOn;
  }

  async erase(whose: Required<Ownership>, options: EraseJobsOptions = {}): Promise<number> {
    // Each of its commands has a deadline, and the whole has none.
    return eraseJobs(await this.#use(async ({ jobs }) => jobs), whose, options);
  }

  /** However many workers ask, one sweep is queued in each period, ahead of any backlog. */
  async requestSweep(periodMs: number): Promise<void> {
    const deduplication = { id: "sweep", ttl: periodMs };
    await this.#add({ type: "sweep" }, { jobId: "sweep", deduplication, lifo: true, attempts: 1, removeOnFail: true });
    await this.#use(async (connection) => connection.prune?.());
  }

  async failures(limit = 100): Promise<FailedJob[]> {
    const jobs = limit > 0 ? await this.#use(({ queue }) => queue.getFailed(0, limit - 1)) : [];
    return jobs.flatMap(({ data, failedReason, finishedOn = 0 }) => {
      if (data.type === "sweep") return [];
      const { code, message } = parseFailure(failedReason);
      const { type, agent, sessionId } = data;
      const { owner, tenant } = ownerOfJob(data);
      return { type, agent, sessionId, owner, tenant: tenant ?? undefined, code, message, failedAt: finishedOn };
    });
  }

  async counts(): Promise<QueueCounts> {
    const counts = await this.#use(({ queue }) => queue.getJobCounts("waiting", "active", "delayed", "failed"));
    const { waiting = 0, active = 0, delayed = 0, failed = 0 } = counts;
    return { waiting, active, delayed, failed };
  }

  async check(): Promise<void> {
    await this.counts();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.allSettled(this.#underWay);
    const open = await this.#opening?.catch(() => undefined);
    if (!open) return;
    await open.queue.close();
    open.disconnect();
  }

  async #readWake(jobId: string): Promise<StoredWake | undefined> {
    const job = await this.#use(({ queue }) => queue.getJob(jobId));
    if (!job?.finishedOn) return job && {};
    const times = ((job.data as WakeJob).failed?.times ?? 0) + 1;
    return { failure: { at: job.finishedOn, code: parseFailure(job.failedReason ?? "").code, times } };
  }

  /** Another process may have replaced it meanwhile, which is harmless: the caller adds the same job again. */
  async #removeFailed(jobId: string): Promise<void> {
    await this.#use(({ queue }) => queue.remove(jobId));
  }

  async #addStart(job: StartJob, { sessionId: chosen }: WorkflowRequest): Promise<{ sessionId: string }> {
    await (chosen === undefined ? this.#add(job) : this.#addInOrder(job));
    return { sessionId: job.sessionId };
  }

  /** Workers take jobs side by side, so each prompt for a session names the one that it must wait for. */
  #addInOrder(job: StartJob): Promise<void> {
    const name = `latest-${digest(JSON.stringify([job.sessionId, job.owner, job.tenant]))}`;
    const add = async (): Promise<void> => {
      const jobId = randomUUID();
      const after = await this.#use((connection) => connection.swapLatest(name, jobId));
      await this.#add({ ...job, after }, { jobId });
    };
    // Calls that were not awaited keep their order too, which a pool of connections would lose.
    const adding = (this.#adding.get(name)?.then(add) ?? add()).finally(() => {
      if (this.#adding.get(name) === adding) this.#adding.delete(name);
    });
    this.#adding.set(name, adding);
    return adding;
  }

  /** For an id of its own making, BullMQ would create a sequence in Postgres, which the role may not be allowed to. */
  async #add(job: JobData, options?: JobsOptions): Promise<void> {
    await this.#use(({ queue }) => queue.add(job.type, job, { jobId: randomUUID(), ...JOB_OPTIONS, ...options }));
  }

  async #use<T>(work: (connection: ProducerConnection) => Promise<T>): Promise<T> {
    if (this.#isClosed) throw new NonokaError("queue_unavailable", "This queue has been closed. Create a new one.");
    this.#opening ??= this.#open();
    const using = this.#opening.then((connection) => this.#address.within(work(connection)));
    this.#underWay.add(using);
    return using.finally(() => this.#underWay.delete(using));
  }

  async #open(): Promise<ProducerConnection> {
    let connection: ProducerConnection | undefined;
    try {
      connection = await (await this.#address.backend()).connectProducer();
      // Every failure reaches the caller whose command it hit.
      await this.#address.within(connection.queue.on("error", () => {}).waitUntilReady());
      return connection;
    } catch (error) {
      connection?.disconnect();
      this.#opening = undefined;
      throw error;
    }
  }
}

/** Names the session as it stands, so that it has one job however often it is found. */
function wakeJobId({ id, createdAt, length }: SessionInfo): string {
  return `wake-${digest(id)}-${createdAt}-${length}`;
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 32);
}
