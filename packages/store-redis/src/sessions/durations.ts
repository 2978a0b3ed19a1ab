export const CENTURY_MS = 100 * 365 * 24 * 60 * 60 * 1000;

/** A duration as Redis takes it. */
export function wholeMs(ms: number): number {
  return Math.min(Math.max(Math.ceil(ms), 1), CENTURY_MS);
}
