import type { JsonObject, ReasoningEffort } from "@nonoka/core";
import type { SupportedModel } from "./specification.js";
import type { Vendor } from "./vendor.js";

export interface Reasoning {
  /** The call option of specification v4. */
  reasoning?: ReasoningEffort;
  /** For the model's own key in `providerOptions`. */
  options?: JsonObject;
  warning?: string;
}

/** Tokens of thinking, within what every Claude and Gemini that takes a budget allows. */
const BUDGETS = { none: 0, minimal: 1024, low: 2048, medium: 8192, high: 16_384, xhigh: 20_480, max: 24_576 };
const CLAUDE_BEFORE_EFFORT = /claude-(3|[a-z]+-4([-.]([0-5]\b|2025)|@))/;

/** A `reasoningEffort` in the form that this model takes. Before v4, each package has its own option for it. */
export function reasoningFor(asked: ReasoningEffort, model: SupportedModel, vendor: Vendor): Reasoning {
  if (model.specificationVersion === "v4") return { reasoning: asked };
  const nearest = (
    substitutes: Partial<Record<ReasoningEffort, string>>,
    spell: (effort: string) => JsonObject,
  ): Reasoning => {
    const effort = substitutes[asked];
    if (!effort) return { options: spell(asked) };
    return {
      options: spell(effort),
      warning: `reasoningEffort "${asked}" is sent as "${effort}", the nearest that is taken.`,
    };
  };
  switch (vendor.package) {
    case "openai":
      return { options: { reasoningEffort: asked } };
    case "groq":
      return nearest({ minimal: "low", xhigh: "high", max: "high" }, (reasoningEffort) => ({ reasoningEffort }));
    case "google":
      if (/gemini-2/.test(model.modelId)) return { options: { thinkingConfig: { thinkingBudget: BUDGETS[asked] } } };
      return nearest({ none: "minimal", xhigh: "high", max: "high" }, (thinkingLevel) => ({
        thinkingConfig: { thinkingLevel },
      }));
    case "anthropic":
      if (asked === "none") return { options: { thinking: { type: "disabled" } } };
      if (CLAUDE_BEFORE_EFFORT.test(model.modelId)) {
        return { options: { thinking: { type: "enabled", budgetTokens: BUDGETS[asked] } } };
      }
      return nearest({ minimal: "low", ...(/-4[-.]6/.test(model.modelId) && { xhigh: "high" }) }, (effort) => ({
        thinking: { type: "adaptive" },
        effort,
      }));
    default:
      return {
        warning: `reasoningEffort is not sent, since the option that "${model.provider}" has for it is not known. Set that in providerOptions.`,
      };
  }
}
