import type { JsonObject } from "../json/json.js";

export const REASONING_EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"] as const;

export type ReasoningEffort = (typeof REASONING_EFFORTS)[number];

/** `required`: the reply must call some tool. `{ tool }`: it must call that one. */
export type ToolChoice = "auto" | "none" | "required" | { readonly tool: string };

/** How an agent's model is asked. */
export interface ModelSettings {
  temperature?: number | undefined;
  maxTokens?: number | undefined;
  /** How long a reasoning model thinks. By default, as its vendor sees fit. */
  reasoningEffort?: ReasoningEffort | undefined;
  /** `"auto"` by default. A call is demanded only until the run has made one, so that the run can end. */
  toolChoice?: ToolChoice | undefined;
  /** Fields for each request, by the provider's name and in the vendor's spelling. */
  providerOptions?: Readonly<Record<string, JsonObject>> | undefined;
  /** Tools that the vendor runs itself, such as web search, by the provider's name and in the vendor's spelling. */
  vendorTools?: Readonly<Record<string, readonly JsonObject[]>> | undefined;
}
