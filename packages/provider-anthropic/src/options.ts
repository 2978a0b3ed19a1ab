import { NonokaError } from "@nonoka/core";
import type { EndpointOptions } from "@nonoka/core/provider";

export interface AnthropicOptions extends EndpointOptions {
  /** How long the prompt stays cached, or false for no caching. Default: `"5m"`. */
  cache?: "5m" | "1h" | false | undefined;
  /** The output limit, thinking included, for agents that set none. The protocol requires one. Default: 16,000. */
  maxTokens?: number | undefined;
}

export function checkOptions(name: string, { cache, maxTokens }: AnthropicOptions): void {
  if (![undefined, "5m", "1h", false].includes(cache)) {
    throw new NonokaError("invalid_argument", `The cache of provider "${name}" must be "5m", "1h" or false.`);
  }
  if (maxTokens !== undefined && !(Number.isInteger(maxTokens) && maxTokens > 0)) {
    throw new NonokaError("invalid_argument", `The maxTokens of provider "${name}" must be a whole number above 0.`);
  }
}
