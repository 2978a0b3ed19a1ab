import type { RetryPolicy } from "@nonoka/core";

/** A longer wait is better spent with no process alive: the run fails, and can be resumed. */
const MAX_RETRY_AFTER_MS = 300_000;

/** How long to wait before the next try, after `retries` earlier ones. Undefined if there is to be none. */
export function retryDelay(policy: RetryPolicy | undefined, retries: number, retryAfterMs = 0): number | undefined {
  const { maxRetries = 3, initialDelayMs = 500, maxDelayMs = 30_000 } = policy ?? {};
  if (retries >= maxRetries || retryAfterMs > MAX_RETRY_AFTER_MS) return undefined;
  const ceiling = Math.min(initialDelayMs * 2 ** retries, maxDelayMs);
  return Math.max(retryAfterMs, ceiling * (0.5 + Math.random() / 2));
}
