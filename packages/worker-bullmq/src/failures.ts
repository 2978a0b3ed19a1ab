import { NonokaError } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import { DelayedError, type Job, UnrecoverableError } from "bullmq";

/** These are no fault of the job, so it is delayed for as long as it takes, and uses up no attempt. */
const DELAYED = [
  "session_busy",
  "lease_lost",
  "runner_closed",
  "store_unavailable",
  "store_read_only",
  "store_full",
  "store_not_durable",
];
/** These may clear up, say when a deploy ends. Like errors with no code, they are retried until the attempts run out. */
const RETRIED = ["agent_not_found", "session_interrupted", "format_too_new", "queue_unavailable"];
const MAX_DELAY_MS = 5000;

export function hasCode(error: unknown, ...codes: string[]): error is NonokaError {
  return error instanceof NonokaError && codes.includes(error.code);
}

/** A message may quote a request, and Postgres refuses a NUL and half a surrogate pair. */
function storable(message: string): string {
  return message.replace(/[\0\p{Surrogate}]/gu, "\uFFFD");
}

/** Reads back what `retryOrFail` has told BullMQ. */
export function parseFailure(reason: string): { code: string; message: string } {
  const [, code = "error", message = reason] = /^([a-z_]+): (.*)$/s.exec(reason) ?? [];
  return { code, message };
}

/**
 * Decides what becomes of a job that threw, and returns the error that tells BullMQ so. A code that is in neither list
 * above, such as `session_deleted`, fails the job at once.
 */
export async function retryOrFail(job: Job, error: unknown): Promise<Error> {
  if (!(error instanceof NonokaError)) return new Error(`error: ${storable(messageOf(error))}`);
  const reason = `${error.code}: ${storable(error.message)}`;
  if (RETRIED.includes(error.code)) return new Error(reason);
  if (!DELAYED.includes(error.code)) return new UnrecoverableError(reason);
  const delayMs = error.code === "runner_closed" ? 0 : Math.min(100 * 2 ** job.attemptsStarted, MAX_DELAY_MS);
  // This fails only if the job is no longer ours, and then it has been queued again already.
  await job.moveToDelayed(Date.now() + delayMs, job.token).catch(() => {});
  return new DelayedError();
}
