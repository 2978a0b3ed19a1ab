import { NonokaError } from "@nonoka/core";
import type { SessionInfo, Worker } from "@nonoka/runtime";
import type { RunQueue, ServerOptions } from "./options.js";

/** The server's own worker. It keeps the schedules, and runs what is due or hands that to the queue. */
export function startWork(options: ServerOptions): Worker | undefined {
  const { runner, agents, workflows, schedules, deps, queue, recover = {}, logger } = options;
  if (!recover) return undefined;
  const { everyMs, pollMs = 250 } = recover;
  // A queue's workers look for interrupted sessions themselves.
  const how = queue ? { everyMs: false as const, queue: { wake: handTo(queue) } } : { everyMs, deps };
  return runner.work({ agents, workflows, schedules, pollMs, logger, ...how }).unref();
}

/** A worker passes over a busy session in silence, and its next looks begin after the pages that had only those. */
function handTo(queue: RunQueue): (session: SessionInfo) => Promise<void> {
  return async (session) => {
    if ((await queue.wake(session)) === false) throw new NonokaError("session_busy", "It has a job already.");
  };
}
