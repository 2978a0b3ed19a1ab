import type { Logger, Runner, Worker as Sweeper, WorkOptions } from "@nonoka/runtime";
import type { BullQueue } from "./queue.js";

/** What a worker does its jobs with. */
export interface Workplace extends Pick<WorkOptions, "agents" | "deps"> {
  runner: Runner;
  sweeper: Sweeper;
  queue: BullQueue;
  recoverEveryMs: number;
  logger: Pick<Logger, "error">;
}
