import { NonokaError } from "@nonoka/core";
import { builtIn, type Scorer, unless } from "./scorer.js";

/** The trial costs at most this many dollars, sub-agents included. A judge and a simulated user do not count. */
export function costAtMost(usd: number): Scorer {
  if (!(typeof usd === "number" && usd >= 0))
    throw new NonokaError("invalid_argument", "costAtMost takes dollars, such as 0.05.");
  return builtIn("cost", ({ usage: { costUsd, unpricedCalls, unknownCalls } }) => {
    // A sum of prices is seldom exact in binary.
    const cost = Number((costUsd ?? 0).toPrecision(12));
    if (cost > usd) return unless(`It cost $${cost}, and may cost $${usd}.`);
    if (unpricedCalls > 0) throw new Error(`The cost is unknown, because a model has no price. Add it to "prices".`);
    if (unknownCalls > 0) throw new Error("The cost is unknown, because a model call reported no usage.");
    return { score: 1 };
  });
}
