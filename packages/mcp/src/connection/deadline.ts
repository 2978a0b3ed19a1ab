/** Waits for `work`, but for no longer than `ms`. Never rejects. */
export async function waitAtMost(ms: number, work: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const expired = new Promise((resolve) => {
    timer = setTimeout(resolve, ms);
  });
  await Promise.race([work.catch(() => {}), expired]);
  clearTimeout(timer);
}

/** Stops waiting for `work` when the signal aborts. The work itself goes on. */
export function untilAborted<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    signal.addEventListener("abort", abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
    if (signal.aborted) abort();
  });
}

/** Rejects if `work` takes longer than `ms`. The work itself goes on. */
export function withinTime<T>(ms: number, work: Promise<T>): Promise<T> {
  const expired = new AbortController();
  const timer = setTimeout(() => expired.abort(new Error(`it gave no answer within ${ms} ms`)), ms).unref();
  return untilAborted(expired.signal, work).finally(() => clearTimeout(timer));
}
