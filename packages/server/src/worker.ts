import type { Worker } from "@nonoka/runtime";
import type { ServerOptions } from "./options.js";

/** The server's own worker. It keeps the schedules, and runs what is due or hands that to the queue. */
export function startWork(options: ServerOptions): Worker | undefined {
  const { runner, agents, workflows, schedules, deps, queue, recover = {}, logger } = options;
  if (!recover) return undefined;
  const { everyMs, pollMs = 250 } = recover;
  // A queue's workers look for interrupted sessions themselves.
  const how = queue ? { everyMs: false as const, queue } : { everyMs, deps };
  return runner.work({ agents, workflows, schedules, pollMs, logger, ...how }).unref();
}
