import type { Job, Queue, Worker, WorkerOptions } from "bullmq";
import type { JobData } from "./jobs.js";

/** How long a failed job is kept, and the name of a session's latest start. */
export const WEEK_SECONDS = 7 * 24 * 60 * 60;

/** All that differs between Redis and Postgres. Each is loaded, with its driver, only when a url names it. */
export interface Backend {
  /** Its commands fail at once in an outage. */
  connectProducer(): Promise<ProducerConnection>;
  /** Its commands are held through an outage. */
  connectWorker(onOutage: (error: unknown) => void): Promise<WorkerConnection>;
}

export interface ProducerConnection {
  readonly queue: Queue<JobData>;
  readonly jobs: StoredJobs;
  /** Makes this job the latest start under `name`, and gives the one that was. */
  swapLatest(name: string, jobId: string): Promise<string | undefined>;
  /** Removes what has expired, on a server that does not do so by itself. */
  prune?(): Promise<void>;
  disconnect(): void;
}

export interface WorkerConnection {
  startWorker(take: (job: Job<JobData>) => Promise<void>, options: Omit<WorkerOptions, "connection">): Worker<JobData>;
  disconnect(): void;
}

/** What erasing needs. BullMQ's own listings go by state and position, so they miss a job that moves. */
export interface StoredJobs {
  /** The ids of all jobs. One that exists throughout is always found. */
  scan(): AsyncIterable<string[]>;
  /** Keeps only what `pick` takes from each job, whose prompt may be large. Leaves out the ids that have no job. */
  read<Part>(ids: readonly string[], pick: (data: JobData) => Part): Promise<[id: string, Part][]>;
  /** Removes in bulk those of `ids` that are waiting, and gives their ids. It may miss some. */
  removeWaiting(ids: ReadonlySet<string>): AsyncIterable<string>;
  /** False if a worker holds the job. */
  remove(id: string): Promise<boolean>;
  /** The error of an earlier attempt may quote the request. */
  forgetError(id: string): Promise<void>;
  /** BullMQ's events have the errors of failed jobs, even of those that are gone. Nothing of ours reads them. */
  forgetEvents(): Promise<void>;
}

/** One damaged job must not stop anyone from being erased. */
export function parseJob(text: string): JobData | undefined {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return undefined;
  }
}
