import type { ModelRequest, ReasoningEffort } from "@nonoka/core";
import { isObject, REASONING_EFFORTS } from "@nonoka/core/internal";
import type { Dialect } from "./dialect.js";
import type { Body } from "./optional-parameters.js";

/** The effort to send: the agent's, or the nearest one that the model is known to take. */
export function effortOf(
  { reasoningEffort: wanted, tools }: ModelRequest,
  { family, toolsNeedEffortNone }: Dialect,
  warnings: string[],
): ReasoningEffort | undefined {
  if (toolsNeedEffortNone && tools.length > 0) {
    if (wanted !== "none") {
      warnings.push(
        'Reasoning is off, since this model cannot reason and take tools on Chat Completions. For both, give the provider api: "responses".',
      );
    }
    return "none";
  }
  if (!wanted) return undefined;
  if (family?.reasons === false) {
    if (wanted !== "none") warnings.push("reasoningEffort is not sent, since this model does not reason.");
    return undefined;
  }
  const effort = family?.efforts ? nearest(wanted, family.efforts) : wanted;
  if (effort !== wanted) warnings.push(`This model has no reasoningEffort "${wanted}", so "${effort}" is sent.`);
  return effort;
}

/** The next level up, or the highest that there is. */
function nearest(wanted: ReasoningEffort, offered: readonly ReasoningEffort[]): ReasoningEffort | undefined {
  return offered.find((each) => REASONING_EFFORTS.indexOf(each) >= REASONING_EFFORTS.indexOf(wanted)) ?? offered.at(-1);
}

/** The effort that a body carries, which may be the user's own field. */
export function effortIn({ reasoning, reasoning_effort }: Body): unknown {
  return isObject(reasoning) ? reasoning.effort : reasoning_effort;
}

/** OpenAI's models refuse `temperature` while they reason. `effort` is the one that is sent. */
export function takesTemperature({ family }: Dialect, effort: unknown): boolean {
  if (!family?.reasons) return true;
  return effort === undefined ? family.temperature === "by default" : effort === "none" && !!family.temperature;
}
