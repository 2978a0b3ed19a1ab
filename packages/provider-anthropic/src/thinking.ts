import type Anthropic from "@anthropic-ai/sdk";
import type { ReasoningEffort } from "@nonoka/core";
import type { ModelRules } from "./model-rules.js";

export interface Thinking {
  thinking?: Anthropic.ThinkingConfigParam;
  effort?: Anthropic.OutputConfig["effort"];
  warning?: string | undefined;
}

const MIN_BUDGET = 1024;
/** Thinking comes out of the output limit, so a budget is a share of it. */
const SHARES = { minimal: 0, low: 0.2, medium: 0.4, high: 0.6, xhigh: 0.7, max: 0.8 };

/** A `reasoningEffort` in the form that this model takes. */
export function thinkingFor(asked: ReasoningEffort | undefined, rules: ModelRules, maxTokens: number): Thinking {
  if (asked === undefined) return {};
  if (rules.thinking === "never") {
    return asked === "none" ? {} : { warning: "reasoningEffort is not sent, since this model cannot think." };
  }
  if (asked === "none") {
    if (rules.thinking !== "always") return { thinking: { type: "disabled" } };
    return { effort: "low", warning: `reasoningEffort "none" is sent as "low", since this model always thinks.` };
  }
  if (rules.thinking === "budget") {
    if (maxTokens <= MIN_BUDGET) {
      return { warning: `reasoningEffort is not sent, since thinking needs a maxTokens above ${MIN_BUDGET}.` };
    }
    const budget_tokens = Math.max(MIN_BUDGET, Math.round(maxTokens * SHARES[asked]));
    return { thinking: { type: "enabled", budget_tokens } };
  }
  const effort = asked === "minimal" ? "low" : asked === "xhigh" && !rules.takesXhighEffort ? "high" : asked;
  return {
    // Newer models show none of their thinking unless they are asked to.
    thinking: { type: "adaptive", display: "summarized" },
    effort,
    ...(effort !== asked && {
      warning: `reasoningEffort "${asked}" is sent as "${effort}", the nearest that this model takes.`,
    }),
  };
}
