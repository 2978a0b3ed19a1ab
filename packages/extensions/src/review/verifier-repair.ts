import { type Evaluator, type LoopExtension, NonokaError } from "@nonoka/core";
import { answerReview } from "@nonoka/core/internal";
import { assertCount } from "../assert-count.js";

export interface VerifierRepairOptions<Deps> {
  /** A function, a tool or an agent that gives `{ passed, feedback }`. */
  evaluator: Evaluator<Deps>;
  /** How many times an answer is sent back. 2 by default. */
  maxRepairs?: number | undefined;
  /** Tells several verifiers of one agent apart. `verifier` by default. */
  name?: string | undefined;
}

/**
 * Sends a failed answer back with the verifier's feedback. Once repairs run out, the run fails.
 *
 * @example
 * ```ts
 * const namesAnOrder = verifierRepair({
 *   evaluator: ({ answer }) => ({ passed: /order \d+/.test(answer), feedback: "Name the order." }),
 * });
 * defineAgent({ name: "support", model: "openai/gpt-5", extensions: [namesAnOrder] });
 * ```
 */
export function verifierRepair<Deps = unknown>(options: VerifierRepairOptions<Deps>): LoopExtension<NoInfer<Deps>> {
  if (typeof options?.evaluator !== "function" && !options?.evaluator?.name)
    throw new NonokaError("invalid_argument", `verifierRepair() needs an "evaluator": a function, a tool or an agent.`);
  const { evaluator, maxRepairs = 2, name = "verifier" } = options;
  assertCount("maxRepairs", maxRepairs, 0);
  return answerReview({ name, evaluator, maxRepairs, reason: "extension_rejected" });
}
