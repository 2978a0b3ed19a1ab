import type { Limiter } from "../control/limiter.js";

/** Takes a place, and gives the function that leaves it. After `maxMs` it is left in any case: the run may hang. */
export async function placeIn(limiter: Limiter, alone: boolean, maxMs: number): Promise<() => void> {
  await limiter.acquire(alone);
  let isHeld = true;
  const leave = (): void => {
    clearTimeout(timer);
    if (isHeld) limiter.release();
    isHeld = false;
  };
  const timer = setTimeout(leave, maxMs).unref();
  return leave;
}
