import Anthropic from "@anthropic-ai/sdk";
import type { ModelCapabilities, ModelProvider } from "@nonoka/core";
import { MAX_TIMEOUT_MS } from "@nonoka/core/internal";
import {
  Endpoint,
  type ModelAttempt,
  runAttempt,
  type Vendor,
  watchedFetch,
  withSendableArgumentNames,
} from "@nonoka/core/provider";
import { converse } from "./converse.js";
import { translate } from "./failure.js";
import { type AnthropicOptions, checkOptions } from "./options.js";
import { prepareRequest } from "./request.js";

const ANTHROPIC: Vendor = {
  name: "anthropic",
  baseURL: "https://api.anthropic.com",
  envPrefix: "ANTHROPIC",
  options: ["cache", "maxTokens"],
};

const BEFORE_STRUCTURED_OUTPUT = /claude-(3|[a-z]+-4-(0|1|2025))/;

/**
 * A provider for Anthropic or, with `baseURL`, for any server that speaks its Messages protocol.
 *
 * @example
 * ```ts
 * const providers = [anthropic()]; // For "anthropic/claude-sonnet-4-6", with ANTHROPIC_API_KEY.
 * ```
 */
export function anthropic(options: AnthropicOptions = {}): ModelProvider {
  const endpoint = new Endpoint(ANTHROPIC, options, process.env);
  const { name, idleTimeoutMs } = endpoint;
  checkOptions(name, options);
  const capabilities = (model: string): ModelCapabilities =>
    endpoint.capabilities(model, endpoint.official ? { structuredOutput: !BEFORE_STRUCTURED_OUTPUT.test(model) } : {});

  return {
    name,
    capabilities,
    generate(asked) {
      let optional: readonly string[] = [];
      const rules = {
        idleTimeoutMs,
        secrets: endpoint.secrets(),
        translate: (error: unknown) => translate(error, optional),
      };
      return runAttempt(asked, rules, async (attempt) => {
        const { request, restore } = withSendableArgumentNames(asked);
        const { body, optionalParameters, warnings } = prepareRequest(
          request,
          capabilities(request.model),
          endpoint,
          options,
        );
        optional = optionalParameters;
        attempt.optionalParameters = optionalParameters;
        const reply = await converse(await connect(endpoint, attempt, options.fetch), body, attempt, request.onDelta);
        return restore(warnings.length > 0 ? { ...reply, warnings } : reply);
      });
    },
  };
}

async function connect(endpoint: Endpoint, attempt: ModelAttempt, send: typeof fetch = fetch): Promise<Anthropic> {
  const { origin, pathname, searchParams } = endpoint.url;
  return new Anthropic({
    ...(await endpoint.credentials(attempt)),
    // The SDK adds "/v1" itself, and people used to other protocols include it.
    baseURL: origin + pathname.replace(/\/v1\/?$/, ""),
    defaultQuery: Object.fromEntries(searchParams),
    fetch: watchedFetch(send, attempt),
    maxRetries: 0,
    // The attempt's timer covers the wait for the headers and every gap in the body.
    timeout: MAX_TIMEOUT_MS,
    streamIdleTimeout: null,
  });
}
