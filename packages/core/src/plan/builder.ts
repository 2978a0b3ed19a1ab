import type { AfterJson, JsonObject } from "../json/json.js";
import type { Tool } from "../tools/capability.js";
import type { CheckedArgs, WithStep } from "./builder-types.js";
import { Plan } from "./plan.js";
import { type PlanStep, planError, type StepOptions } from "./plan-json.js";
import { isMadeByRef, mapRefs } from "./ref.js";

/** Immutable: each `step` gives a new builder. */
export interface PlanBuilder<Results> {
  /** An unknown step id, a path that the result does not have and an argument of the wrong type do not compile. */
  step<
    const Id extends string,
    Input,
    Result,
    const Args extends object,
    const After extends keyof Results & string = never,
    const OnError extends "abort" | "skip" = "abort",
  >(
    id: Id,
    tool: Tool<Input, Result, never>,
    args: Args & NoInfer<CheckedArgs<Args, Input, Results>>,
    options?: Omit<StepOptions<After>, "onError"> & { onError?: OnError },
  ): PlanBuilder<WithStep<Results, Id, AfterJson<Result>, Args, After, OnError>>;
  /** Throws `invalid_plan` at a duplicate id, an unknown step or a cycle. */
  build(): Plan<{ [Id in keyof Results]: Results[Id] }>;
}

type Link = { step: PlanStep; earlier: Link } | undefined;

/**
 * Starts to build a plan: a graph of tool steps that runs with no model. To add steps in a loop, declare the variable
 * as `PlanBuilder<Record<string, unknown>>`.
 *
 * @example
 * ```ts
 * const payBack = plan("Refund order 7").step("pay", refund, { orderId: "7", cents: 6400 }).build();
 * await runner.runPlan(agent, payBack);
 * ```
 */
export function plan<Results = Record<never, never>>(objective: string): PlanBuilder<Results> {
  return builder(objective, undefined);
}

/** Steps form a linked list, so that adding one copies nothing. */
function builder<Results>(objective: string, last: Link): PlanBuilder<Results> {
  return {
    step(id, tool, given, options) {
      const args = mapRefs(id, given, (found) => {
        // Otherwise data from outside could make a step read another step's result.
        if (!isMadeByRef(found))
          throw planError(id, `has data with the reserved key "$step" in its arguments. For a ref, use ref()`);
        return found;
      });
      return builder(objective, { step: { id, tool: tool.name, args: args as JsonObject, ...options }, earlier: last });
    },
    build() {
      const steps: PlanStep[] = [];
      for (let link = last; link; link = link.earlier) steps.push(link.step);
      return Plan.fromJSON({ objective, steps: steps.reverse() }) as Plan<never>;
    },
  };
}
