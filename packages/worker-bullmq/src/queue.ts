import { createHash } from "node:crypto";
import { NonokaError } from "@nonoka/core";
import type { SessionInfo } from "@nonoka/runtime";
import { type JobsOptions, Queue } from "bullmq";
import { type Client, QueueAddress, type QueueOptions } from "./connection.js";
import { type JobData, type ResumeRequest, resumeJob, type SessionJob, type StartRequest, startJob } from "./jobs.js";

export interface FailedJob extends Pick<SessionJob, "type" | "agent" | "sessionId" | "owner"> {
  tenant?: string | undefined;
  /** The error's code, or `error` if it had none. */
  code: string;
  message: string;
  failedAt: number;
}

export type QueueCounts = Record<"waiting" | "active" | "delayed" | "failed", number>;

/** Agents are given by name. How a run ends is in the store: `runner.watch` follows it from any process. */
export interface RunQueue {
  /** The session exists once a worker has taken the job. With a `requestId`, the call is safe to repeat. */
  start(agent: string, request: StartRequest): Promise<{ sessionId: string }>;
  resume(agent: string, sessionId: string, request?: ResumeRequest): Promise<void>;
  /** Has a worker go on with the session if it is interrupted. A repeat adds no second job. */
  wake(session: SessionInfo): Promise<void>;
  /** The jobs that were given up, newest first. The last 10,000 are kept, for a week. */
  failures(limit?: number): Promise<FailedJob[]>;
  counts(): Promise<QueueCounts>;
  /** Rejects with `queue_unavailable` unless Redis answers. */
  check(): Promise<void>;
  close(): Promise<void>;
}

/** A fault that may pass gets ten attempts, over about eight minutes. */
const JOB_OPTIONS: JobsOptions = {
  attempts: 10,
  backoff: { type: "exponential", delay: 1000 },
  removeOnComplete: true,
  removeOnFail: { age: 7 * 24 * 60 * 60, count: 10_000 },
  stackTraceLimit: 1,
};

/** Where runs wait for workers. It connects when it is first used. */
export function runQueue(options: QueueOptions): RunQueue {
  return new BullQueue(new QueueAddress(options));
}

export class BullQueue implements RunQueue {
  readonly #address: QueueAddress;
  #opening: Promise<{ client: Client; queue: Queue<JobData> }> | undefined;
  #isClosed = false;

  constructor(address: QueueAddress) {
    this.#address = address;
  }

  async start(agent: string, request: StartRequest): Promise<{ sessionId: string }> {
    const job = startJob(agent, request);
    await this.#add(job);
    return { sessionId: job.sessionId };
  }

  async resume(agent: string, sessionId: string, request: ResumeRequest = {}): Promise<void> {
    await this.#add(resumeJob(agent, sessionId, request));
  }

  /** The id names the session as it stands. So a job that failed is not added again until the session has changed. */
  async wake({ id, agent, owner, tenant, createdAt, length }: SessionInfo): Promise<void> {
    const jobId = `wake-${createHash("sha256").update(id).digest("hex").slice(0, 32)}-${createdAt}-${length}`;
    await this.#add({ type: "wake", agent, sessionId: id, owner, tenant }, { jobId });
  }

  /** However many workers ask, one sweep is queued in each period, ahead of any backlog. */
  async requestSweep(periodMs: number): Promise<void> {
    const deduplication = { id: "sweep", ttl: periodMs };
    await this.#add({ type: "sweep" }, { jobId: "sweep", deduplication, lifo: true, attempts: 1, removeOnFail: true });
  }

  async failures(limit = 100): Promise<FailedJob[]> {
    const jobs = limit > 0 ? await this.#use((queue) => queue.getFailed(0, limit - 1)) : [];
    return jobs.flatMap(({ data, failedReason, finishedOn = 0 }) => {
      if (data.type === "sweep") return [];
      const [, code = "error", message = failedReason] = /^([a-z_]+): (.*)$/s.exec(failedReason) ?? [];
      const { type, agent, sessionId, owner, tenant } = data;
      return { type, agent, sessionId, owner, tenant: tenant ?? undefined, code, message, failedAt: finishedOn };
    });
  }

  async counts(): Promise<QueueCounts> {
    const counts = await this.#use((queue) => queue.getJobCounts("waiting", "active", "delayed", "failed"));
    const { waiting = 0, active = 0, delayed = 0, failed = 0 } = counts;
    return { waiting, active, delayed, failed };
  }

  async check(): Promise<void> {
    await this.counts();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    const open = await this.#opening?.catch(() => undefined);
    if (!open) return;
    await open.queue.close();
    // QUIT is answered after the jobs that are still on their way.
    await this.#address.within(open.client.quit()).catch(() => {});
    open.client.disconnect();
  }

  async #add(job: JobData, options?: JobsOptions): Promise<void> {
    await this.#use((queue) => queue.add(job.type, job, { ...JOB_OPTIONS, ...options }));
  }

  async #use<T>(work: (queue: Queue<JobData>) => Promise<T>): Promise<T> {
    if (this.#isClosed) throw new NonokaError("queue_unavailable", "This queue has been closed. Create a new one.");
    this.#opening ??= this.#open();
    return this.#address.within(work((await this.#opening).queue));
  }

  async #open(): Promise<{ client: Client; queue: Queue<JobData> }> {
    const { name, prefix } = this.#address;
    let client: Client | undefined;
    try {
      client = await this.#address.connect(false);
      // Every failure reaches the caller whose command it hit.
      const queue = new Queue<JobData>(name, { connection: client, prefix }).on("error", () => {});
      await this.#address.within(queue.waitUntilReady());
      return { client, queue };
    } catch (error) {
      client?.disconnect();
      this.#opening = undefined;
      throw error;
    }
  }
}
