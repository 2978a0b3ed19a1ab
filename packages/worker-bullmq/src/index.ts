export type { QueueOptions } from "./address.js";
export type { ResumeRequest, StartRequest, WorkflowRequest } from "./jobs.js";
export { type MigrateQueueOptions, migrateQueue } from "./migrate.js";
export { type FailedJob, type QueueCounts, type RunQueue, runQueue } from "./queue.js";
export { type RunWorker, startWorker, type WorkerOptions } from "./worker.js";
