import { type BackendFactory, createPostgresBackend, Queue, Worker } from "bullmq";
import type { QueueAddress } from "../address.js";
import { type Backend, WEEK_SECONDS } from "../backend.js";
import type { JobData } from "../jobs.js";
import { JobRows } from "./job-rows.js";
import { wrapJob } from "./job-text.js";
import { QueuePool } from "./pool.js";
import { prepare } from "./prepare.js";

const SWAP_LATEST = `
  INSERT INTO latest_start AS old (queue, name, job_id) VALUES ($1, $2, $3)
  ON CONFLICT (queue, name) DO UPDATE SET previous_job_id = old.job_id, job_id = $3, at = now()
  RETURNING previous_job_id`;

const PRUNE = `
  DELETE FROM latest_start WHERE (queue, name) IN (
    SELECT queue, name FROM latest_start WHERE at < now() - interval '${WEEK_SECONDS} seconds'
    LIMIT 10000 FOR UPDATE SKIP LOCKED
  )`;

export function postgresBackend(address: QueueAddress): Backend {
  const { name } = address;
  return {
    async connectProducer() {
      await prepare(address);
      const pool = new QueuePool(address);
      return {
        queue: new Queue<JobData>(name, { connection: {} }, factoryOn(pool)),
        jobs: new JobRows(address, pool),
        swapLatest: async (key, jobId) =>
          (await pool.query(SWAP_LATEST, [name, key, jobId])).rows[0]?.previous_job_id ?? undefined,
        prune: async () => void (await pool.query(PRUNE)),
        disconnect: () => pool.end(),
      };
    },
    async connectWorker(onOutage) {
      await prepare(address);
      const pool = new QueuePool(address, onOutage);
      return {
        startWorker: (take, options) => new Worker(name, take, { ...options, connection: {} }, factoryOn(pool)),
        disconnect: () => pool.end(),
      };
    },
  };
}

/** BullMQ's backend on our pool. The casts let the rest of the package have one type of Queue, and one of Worker. */
function factoryOn(pool: QueuePool): BackendFactory<never> {
  return (name, options) => {
    const backend = createPostgresBackend(name, { ...options, connection: pool as never });
    // `prepare` has checked the schema. BullMQ would look for one named "bullmq", and never look again after a failure.
    backend.connection.waitUntilReady = async () => {};
    const [addJob, updateData] = [backend.addJob.bind(backend), backend.updateData.bind(backend)];
    backend.addJob = (job, ...rest) => addJob({ ...job, data: JSON.stringify(wrapJob(job.data)) }, ...rest);
    backend.updateData = (job, data) => updateData(job, wrapJob(JSON.stringify(data)) as never);
    return backend as never;
  };
}
