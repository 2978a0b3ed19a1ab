import type { SessionInfo } from "@nonoka/runtime";
import type { WakeJob } from "./jobs.js";

/** What the queue has under a wake job's id. */
export interface StoredWake {
  /** Absent while the job is waiting, delayed or active. */
  failure?: { at: number; code: string; times: number } | undefined;
}

export interface WakeJobs {
  read(jobId: string): Promise<StoredWake | undefined>;
  add(jobId: string, job: WakeJob): Promise<void>;
  remove(jobId: string): Promise<void>;
}

/** When a job that has failed is replaced, since the cause may have passed. */
export interface RetryPolicy {
  /** The first rest. It doubles with each failure, up to five times this. */
  restMs: number;
  /** A job that failed before this time gets no rest: the deploy that started this worker may have mended it. */
  since: number;
}

/** For how long a job that has been seen in the queue is taken to be there still. */
const QUEUED_MS = 500;
/** The same for a job that has failed, when the caller gave no `RetryPolicy` and so never replaces it. */
const FAILED_MS = 15_000;
const MAX_RESTS = 5;
const MAX_REMEMBERED = 10_000;

/**
 * Gives a session one wake job, however often it is found. A due session is found at every poll of every process until
 * it is taken, so a repeat costs one read at most, and never a write.
 */
export class Wakes {
  readonly #jobs: WakeJobs;
  /** By job id. Adding a job makes no entry, so the same session can be woken again at once. */
  readonly #quietUntil = new Map<string, number>();

  constructor(jobs: WakeJobs) {
    this.#jobs = jobs;
  }

  /** Returns false if the session has a job already. */
  async add(jobId: string, session: SessionInfo, retry?: RetryPolicy): Promise<boolean> {
    const { id: sessionId, agent, owner, tenant, status, length } = session;
    // No poll finds an interrupted session again, so it is always looked up.
    const dueAtLength = status === "running" ? undefined : length;
    if (dueAtLength !== undefined && performance.now() < (this.#quietUntil.get(jobId) ?? 0)) return false;
    const earlier = await this.#jobs.read(jobId);
    const quietMs = earlier ? quietFor(earlier, retry) : 0;
    if (quietMs > 0) {
      if (this.#quietUntil.size >= MAX_REMEMBERED) this.#quietUntil.clear();
      this.#quietUntil.set(jobId, performance.now() + quietMs);
      return false;
    }
    if (earlier) await this.#jobs.remove(jobId);
    const failed = earlier?.failure && { code: earlier.failure.code, times: earlier.failure.times };
    await this.#jobs.add(jobId, { type: "wake", agent, sessionId, owner, tenant, dueAtLength, failed });
    return true;
  }
}

function quietFor({ failure }: StoredWake, retry: RetryPolicy | undefined): number {
  if (!failure) return QUEUED_MS;
  if (!retry) return FAILED_MS;
  if (failure.at < retry.since) return 0;
  return failure.at + retry.restMs * Math.min(2 ** (failure.times - 1), MAX_RESTS) - Date.now();
}
