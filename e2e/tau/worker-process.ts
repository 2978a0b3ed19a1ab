import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import type { Batch, Report } from "./jobs.js";

const JITI = join(import.meta.dirname, "../node_modules/jiti/lib/jiti-cli.mjs");
/** Only so that a conversation that hangs fails the check. */
const GIVE_UP_MS = 300_000;

/** Runs a worker, and kills it with SIGKILL once every job has reported. Fewer reports mean that it died or hung. */
export async function runWorker(batch: Batch): Promise<Report[]> {
  const worker = fork(JITI, [join(import.meta.dirname, "worker.ts")], {
    execArgv: [],
    timeout: GIVE_UP_MS,
    killSignal: "SIGKILL",
  });
  const reports: Report[] = [];
  worker.on("message", (message: Report | "ready") => {
    if (message === "ready") worker.send(batch);
    else if (reports.push(message) === batch.jobs.length) worker.kill("SIGKILL");
  });
  await once(worker, "exit");
  return reports;
}
