import type { ModelCapabilities } from "@nonoka/core";
import type { Endpoint } from "@nonoka/core/provider";
import { familyOf, type ModelFamily } from "./model-families.js";
import type { OpenAIOptions } from "./options.js";

/** How one model on one server departs from the protocol. */
export interface Dialect {
  api: "chat" | "responses";
  official: boolean;
  stream: boolean;
  family: ModelFamily | undefined;
  /** Whether a request with tools must switch reasoning off. */
  toolsNeedEffortNone: boolean;
  capabilities: ModelCapabilities;
  maxTokensField: "max_tokens" | "max_completion_tokens";
  resendReasoning: boolean | undefined;
  /** Mistral's models take only ids of nine letters and digits, and no user message straight after a result. */
  mistral: boolean;
  /** Gemini 3 and later refuse a history with calls that carry no thought signature, such as another model's. */
  signsCalls: boolean;
  /** Claude, through any gateway, refuses a whole request for one argument name such as `page[size]`. */
  plainArgumentNames: boolean;
}

const BEFORE_STRUCTURED_OUTPUT = /^(ft:)?(gpt-3|gpt-4($|[-:])|gpt-4o-2024-05|chatgpt-|o1-(mini|preview))/;

export function dialectOf(model: string, endpoint: Endpoint, options: OpenAIOptions): Dialect {
  const { official } = endpoint;
  const api = options.api ?? (official ? "responses" : "chat");
  const family = familyOf(model);
  const deepSeek = endpoint.url.host === "api.deepseek.com";
  const assumed: ModelCapabilities = {};
  if (official) assumed.structuredOutput = !BEFORE_STRUCTURED_OUTPUT.test(model);
  if (deepSeek) assumed.structuredOutput = false;
  const refusesMaxTokens = official || /^(o\d|gpt-[5-9])/.test(model);
  return {
    api,
    official,
    stream: options.stream ?? true,
    family,
    // OpenRouter translates requests, so it is asked as the agent wishes until it refuses.
    toolsNeedEffortNone: api === "chat" && family?.chatToolsNeedNone === true && endpoint.url.host !== "openrouter.ai",
    capabilities: endpoint.capabilities(model, assumed),
    maxTokensField: options.maxTokensField ?? (refusesMaxTokens ? "max_completion_tokens" : "max_tokens"),
    resendReasoning: options.resendReasoning ?? (deepSeek || undefined),
    mistral: /[sx]tral/i.test(model) || endpoint.url.host.endsWith(".mistral.ai"),
    signsCalls: /gemini-(?![12]\.)/i.test(model),
    plainArgumentNames: /claude/i.test(model),
  };
}
