import { NonokaError } from "@nonoka/core";
import { isObject } from "@nonoka/core/internal";
import { nameOf } from "../cases/fits.js";
import { builtIn, type Scorer, unless } from "./scorer.js";
import { times } from "./wording.js";

type Range = { min?: number | undefined; max?: number | undefined };

/** By tool: how many times, exactly or within a range. */
export type ExpectedEffects = Readonly<Record<string, number | Range>>;

/**
 * Each tool with side effects has its effect this many times, and any other has none. A call that may have had its effect
 * counts. One that was rejected or refused does not.
 */
export function effectCounts(expected: ExpectedEffects): Scorer {
  const isCount = (count: unknown): boolean => Number.isInteger(count) && (count as number) >= 0;
  const isRange = (range: unknown): boolean =>
    isObject(range) &&
    Object.entries(range).every(([key, count]) => /^(min|max)$/.test(key) && (count === undefined || isCount(count)));
  if (!isObject(expected) || !Object.values(expected).every((each) => isCount(each) || isRange(each)))
    throw new NonokaError(
      "invalid_argument",
      "effectCounts takes counts by tool, such as { refund: 1, email: { max: 2 } }.",
    );
  const wanted = new Map(Object.entries(expected));

  return builtIn("effects", ({ calls }) => {
    const counts = new Map([...wanted.keys()].map((tool) => [tool, 0]));
    for (const tool of calls.filter(({ effect }) => effect !== "none").map(nameOf))
      counts.set(tool, (counts.get(tool) ?? 0) + 1);
    return unless([...counts].flatMap(([tool, count]) => findFault(tool, count, wanted.get(tool) ?? 0)).join(" "));
  });
}

function findFault(tool: string, count: number, wanted: number | Range): string[] {
  const { min = 0, max = Infinity } = typeof wanted === "number" ? { min: wanted, max: wanted } : wanted;
  if (count >= min && count <= max) return [];
  const bound = min === max ? times(min) : count < min ? `at least ${times(min)}` : `at most ${times(max)}`;
  const happened = count === 0 ? "never happened" : `happened ${times(count)}`;
  return [`${tool} ${happened}, and should ${max === 0 ? "not happen" : `happen ${bound}`}.`];
}
