import { NonokaError } from "../errors/nonoka-error.js";
import { isObject, type JsonObject } from "../json/json.js";
import type { RetryPolicy } from "../tools/capability.js";
import { isRetryPolicy, MAX_TIMEOUT_MS, RETRY_POLICY } from "../tools/tool-checks.js";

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

/** Checks the shape of a plan. Its graph is checked by `Plan`. */
export function checkPlanJson(json: unknown): asserts json is PlanJson {
  if (!isObject(json) || typeof json.objective !== "string" || !Array.isArray(json.steps)) {
    throw planError(
      undefined,
      `must look like { "objective": "…", "steps": [{ "id": "a", "tool": "…", "args": {} }] }`,
    );
  }
  if (json.steps.length > PLAN_LIMITS.steps) {
    throw planError(undefined, `has ${json.steps.length} steps, and the limit is ${PLAN_LIMITS.steps}. Split it`);
  }
  for (const [index, step] of json.steps.entries()) {
    // Ids become object keys, where these names already have a meaning.
    if (
      !isObject(step) ||
      typeof step.id !== "string" ||
      !/^\P{C}{1,200}$/u.test(step.id) ||
      step.id in Object.prototype
    ) {
      throw planError(
        undefined,
        `needs an "id" for steps[${index}]: 1 to 200 characters, and not a name such as "constructor"`,
      );
    }
    const fault = findStepFault(step);
    if (fault) throw planError(step.id, fault);
  }
}

const STEP_KEYS: readonly string[] = ["id", "tool", "args", "dependsOn", "retry", "timeoutMs", "onError"];

function findStepFault(step: Record<string, unknown>): string | undefined {
  const { tool, args = {}, dependsOn = [], retry = {}, timeoutMs = 1, onError = "abort" } = step;
  const unknown = Object.keys(step).find((key) => !STEP_KEYS.includes(key));
  if (unknown) return `has an unknown key "${unknown}". Keys: ${STEP_KEYS.join(", ")}`;
  if (typeof tool !== "string") return `needs a "tool", by name`;
  if (!isObject(args)) return `needs an object as its "args"`;
  if (!Array.isArray(dependsOn) || dependsOn.some((id) => typeof id !== "string"))
    return `needs a list of step ids as "dependsOn"`;
  if (!isRetryPolicy(retry)) return `needs ${RETRY_POLICY} as its "retry"`;
  if (typeof timeoutMs !== "number" || !(timeoutMs >= 1 && timeoutMs <= MAX_TIMEOUT_MS))
    return `needs a "timeoutMs" between 1 and ${MAX_TIMEOUT_MS}`;
  if (onError !== "abort" && onError !== "skip") return `needs "abort" or "skip" as its "onError"`;
  return undefined;
}
