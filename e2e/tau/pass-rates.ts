import { passHatK } from "@nonoka/evals";
import { loadRewards } from "./recordings.js";

/** pass^1 to pass^4 of GPT-4o on the airline tasks, as τ-bench publishes them. */
const PUBLISHED = ["0.420", "0.273", "0.220", "0.200"];

/** Works them out from τ-bench's own grades. That tests the arithmetic, and is no score of ours. */
export function checkPassRates(folder: string): { rates: string[]; faults: string[] } {
  const byTask = new Map<number, boolean[]>();
  for (const { task, reward } of loadRewards(folder)) byTask.set(task, [...(byTask.get(task) ?? []), reward === 1]);
  const rates = PUBLISHED.map((_, index) => passHatK([...byTask.values()], index + 1).toFixed(3));
  const faults = rates.flatMap((rate, index) =>
    rate === PUBLISHED[index] ? [] : `pass^${index + 1} is ${rate}, and the published figure is ${PUBLISHED[index]}.`,
  );
  return { rates, faults };
}
