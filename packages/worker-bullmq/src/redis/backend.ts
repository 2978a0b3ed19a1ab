import { Queue, Worker } from "bullmq";
import type { QueueAddress } from "../address.js";
import { type Backend, WEEK_SECONDS } from "../backend.js";
import type { JobData } from "../jobs.js";
import { connect } from "./connect.js";
import { JobKeys } from "./job-keys.js";

/** The braces keep a queue's keys in one hash slot. */
const prefix = "nonoka:{queue}";

export function redisBackend(address: QueueAddress): Backend {
  return {
    async connectProducer() {
      const client = await connect(address, false);
      const queue = new Queue<JobData>(address.name, { connection: client, prefix });
      return {
        queue,
        jobs: new JobKeys(address, client, queue),
        swapLatest: async (name, jobId) =>
          (await client.set(queue.toKey(name), jobId, "EX", WEEK_SECONDS, "GET")) ?? undefined,
        disconnect: () => client.disconnect(),
      };
    },
    async connectWorker() {
      const client = await connect(address, true);
      return {
        startWorker: (take, options) => new Worker(address.name, take, { ...options, connection: client, prefix }),
        disconnect: () => client.disconnect(),
      };
    },
  };
}
