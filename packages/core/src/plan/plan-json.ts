import * as z from "zod/mini";
import { NonokaError } from "../errors/nonoka-error.js";
import type { JsonObject } from "../json/json.js";
import { anyObject, fields, findFault, optional, type Rule, rule } from "../json/rules.js";
import type { RetryPolicy } from "../tools/capability.js";
import { duration, MAX_TIMEOUT_MS, RETRY_POLICY, retryPolicy } from "../tools/tool-checks.js";

export const PLAN_LIMITS = { steps: 100_000, argumentDepth: 64, characters: 32_000_000 } as const;

export interface StepOptions<Id extends string = string> {
  /** Steps to wait for, beside those that the arguments refer to. */
  readonly dependsOn?: readonly Id[];
  readonly retry?: RetryPolicy;
  readonly timeoutMs?: number;
  /** `abort`, the default, fails the plan. `skip` goes on without the step and those that depend on it. */
  readonly onError?: "abort" | "skip";
}

export interface PlanStep extends StepOptions {
  readonly id: string;
  readonly tool: string;
  /** `{ "$step": "a", "path": "users[0].id" }`, at any depth, stands for part of another step's result. */
  readonly args?: JsonObject;
}

export interface PlanJson {
  readonly objective: string;
  readonly steps: readonly PlanStep[];
}

export function planError(step: string | undefined, fault: string): NonokaError {
  return new NonokaError("invalid_plan", step === undefined ? `The plan ${fault}.` : `Step "${step}" ${fault}.`);
}

const outline = z.object({ objective: z.string(), steps: z.custom<unknown[]>(Array.isArray) });
/** Ids become object keys, where names such as "constructor" already have a meaning. */
const stepId = z.string().check(
  z.regex(/^\P{C}{1,200}$/u),
  z.refine((id) => !(id in Object.prototype)),
);
const namedStep = z.object({ id: stepId });

const STEP_FIELDS: Record<keyof PlanStep, Rule> = {
  id: rule(z.string(), `needs an "id"`),
  tool: rule(z.string(), `needs a "tool", by name`),
  args: optional(rule(anyObject, `needs an object as its "args"`)),
  dependsOn: optional(rule(z.array(z.string()), `needs a list of step ids as "dependsOn"`)),
  retry: optional(rule(retryPolicy, `needs ${RETRY_POLICY} as its "retry"`)),
  timeoutMs: optional(rule(duration.check(z.gte(1)), `needs a "timeoutMs" between 1 and ${MAX_TIMEOUT_MS}`)),
  onError: optional(rule(z.enum(["abort", "skip"]), `needs "abort" or "skip" as its "onError"`)),
};

const STEP = fields(STEP_FIELDS, {
  notAnObject: "must be an object",
  unknownKey: (key, known) => `has an unknown key "${key}". Keys: ${known}`,
});

/** Checks the shape of a plan. Its graph is checked by `Plan`. */
export function checkPlanJson(json: unknown): asserts json is PlanJson {
  const steps = z.safeParse(outline, json).data?.steps;
  if (!steps)
    throw planError(
      undefined,
      `must look like { "objective": "…", "steps": [{ "id": "a", "tool": "…", "args": {} }] }`,
    );
  if (steps.length > PLAN_LIMITS.steps)
    throw planError(undefined, `has ${steps.length} steps, and the limit is ${PLAN_LIMITS.steps}. Split it`);
  for (const [index, step] of steps.entries()) {
    const id = z.safeParse(namedStep, step).data?.id;
    if (id === undefined)
      throw planError(
        undefined,
        `needs an "id" for steps[${index}]: 1 to 200 characters, and not a name such as "constructor"`,
      );
    const fault = findFault(STEP, step);
    if (fault) throw planError(id, fault);
  }
}
