import type { QueueEntry } from "@nonoka/config";
import { NonokaError } from "@nonoka/core";
import type { RunQueue } from "@nonoka/worker-bullmq";
import type { Invocation } from "../invocation/execute.js";

export async function requireQueue({ project }: Invocation): Promise<QueueEntry> {
  const { queue, path } = await project.config();
  if (queue) return queue;
  throw new NonokaError(
    "invalid_config",
    `A queue needs Postgres or Redis. In ${path}, set "checkpoint" under "runner" to a postgres:// or redis:// URL, or add a "queue" that is one.`,
  );
}

/** With `true`, the queue of the default name. */
export async function openQueue(cli: Invocation, name: string | true): Promise<RunQueue> {
  const { runQueue } = await import("@nonoka/worker-bullmq");
  return runQueue({ ...(await requireQueue(cli)), name: name === true ? undefined : name });
}
