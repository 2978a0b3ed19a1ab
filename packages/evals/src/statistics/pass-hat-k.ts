import { NonokaError } from "@nonoka/core";

/** pass^k, with a 95% interval. */
export interface PassRate {
  k: number;
  value: number;
  low: number;
  high: number;
  /** How many cases have `k` trials that are not errors. The others are left out. */
  cases: number;
}

const Z_95 = 1.959964;

/**
 * The chance that a case passes all of `k` trials: the mean over cases of C(passed, k) / C(trials, k).
 *
 * @example
 * ```ts
 * import { passHatK } from "@nonoka/evals";
 *
 * passHatK([[true, true, false, true], [true, true, true, true]], 2); // 0.75
 * ```
 */
export function passHatK(results: readonly (readonly boolean[])[], k: number): number {
  const isUsable = (trials: readonly boolean[]): boolean =>
    Array.isArray(trials) && trials.length >= k && trials.every((each) => typeof each === "boolean");
  if (!(Number.isInteger(k) && k > 0 && Array.isArray(results) && results.length > 0 && results.every(isUsable)))
    throw new NonokaError(
      "invalid_argument",
      "passHatK takes a whole k above 0, and for each case a list of at least k booleans.",
    );
  let sum = 0;
  for (const trials of results) {
    const passed = trials.filter(Boolean).length;
    let chance = 1;
    for (let drawn = 0; drawn < k; drawn++) chance *= Math.max(passed - drawn, 0) / (trials.length - drawn);
    sum += chance;
  }
  return sum / results.length;
}

/**
 * Wilson's interval, with the cases as the sample: trials of one case are not independent evidence about other tasks. A
 * case's value lies between 0 and 1, so it varies no more than a coin does, and the interval errs on the wide side.
 */
export function passRateOf(results: readonly (readonly boolean[])[], k: number): PassRate | undefined {
  const usable = results.filter((trials) => trials.length >= k);
  const cases = usable.length;
  if (cases === 0) return undefined;
  const value = passHatK(usable, k);
  const weight = Z_95 ** 2 / cases;
  const middle = (value + weight / 2) / (1 + weight);
  const reach = Math.sqrt(weight * value * (1 - value) + weight ** 2 / 4) / (1 + weight);
  return { k, value, low: Math.max(middle - reach, 0), high: Math.min(middle + reach, 1), cases };
}
