import { NonokaError } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import { DelayedError, type Job, UnrecoverableError } from "bullmq";

/** No fault of the job, which waits for as long as it takes. */
const TRY_LATER = [
  "session_busy",
  "lease_lost",
  "runner_closed",
  "store_unavailable",
  "store_read_only",
  "store_full",
  "store_not_durable",
];
/** May pass, say when a deploy ends, so the job uses up its attempts. So does any error of the host's own code. */
const MAY_PASS = ["agent_not_found", "session_interrupted", "format_too_new", "queue_unavailable"];
const MAX_DELAY_MS = 5000;

export function hasCode(error: unknown, ...codes: string[]): error is NonokaError {
  return error instanceof NonokaError && codes.includes(error.code);
}

/** A message may quote a request, and Postgres refuses a NUL and half a surrogate pair. */
function storable(message: string): string {
  return message.replace(/[\0\p{Surrogate}]/gu, "\uFFFD");
}

/** Reads back what `afterSetback` has told BullMQ. */
export function parseFailure(reason: string): { code: string; message: string } {
  const [, code = "error", message = reason] = /^([a-z_]+): (.*)$/s.exec(reason) ?? [];
  return { code, message };
}

/**
 * Returns the error that tells BullMQ what becomes of a job that threw. Any other code, such as `session_deleted`,
 * fails it at once.
 */
export async function afterSetback(job: Job, error: unknown): Promise<Error> {
  if (!(error instanceof NonokaError)) return new Error(`error: ${storable(messageOf(error))}`);
  const reason = `${error.code}: ${storable(error.message)}`;
  if (MAY_PASS.includes(error.code)) return new Error(reason);
  if (!TRY_LATER.includes(error.code)) return new UnrecoverableError(reason);
  const delayMs = error.code === "runner_closed" ? 0 : Math.min(100 * 2 ** job.attemptsStarted, MAX_DELAY_MS);
  // This fails only if the job is no longer ours, and then it has been queued again already.
  await job.moveToDelayed(Date.now() + delayMs, job.token).catch(() => {});
  return new DelayedError();
}
