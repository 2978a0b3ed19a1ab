import type { Agent } from "@nonoka/core";
import type { Logger, Runner, Worker as Sweeper, WorkOptions } from "@nonoka/runtime";
import type { BullQueue } from "./queue.js";

/** What a worker does its jobs with. */
export interface WorkerContext extends Pick<WorkOptions, "deps"> {
  catalog: ReadonlyMap<string, Agent>;
  runner: Runner;
  sweeper: Sweeper;
  queue: BullQueue;
  recoverEveryMs: number;
  logger: Pick<Logger, "error">;
  /** For what may be said at every poll. */
  quietLogger: Pick<Logger, "error">;
}
