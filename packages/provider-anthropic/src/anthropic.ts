import Anthropic, { APIError } from "@anthropic-ai/sdk";
import type { ModelCapabilities, ModelError, ModelProvider } from "@nonoka/core";
import { MAX_TIMEOUT_MS } from "@nonoka/core/internal";
import { Endpoint, type ModelAttempt, runAttempt, serverError, type Vendor, watchedFetch } from "@nonoka/core/provider";
import { converse } from "./converse.js";
import { type AnthropicOptions, checkOptions } from "./options.js";
import { messagesRequest } from "./request.js";

const ANTHROPIC: Vendor = {
  name: "anthropic",
  baseURL: "https://api.anthropic.com",
  envPrefix: "ANTHROPIC",
  options: ["cache", "maxTokens"],
};

const BEFORE_STRUCTURED_OUTPUT = /claude-(3|[a-z]+-4-(0|1|2025))/;

/** Anthropic, or with `baseURL` any server that speaks its Messages protocol. */
export function anthropic(options: AnthropicOptions = {}): ModelProvider {
  const endpoint = new Endpoint(ANTHROPIC, options, process.env);
  const { name, idleTimeoutMs } = endpoint;
  checkOptions(name, options);
  const capabilities = (model: string): ModelCapabilities =>
    endpoint.capabilities(model, endpoint.official ? { structuredOutput: !BEFORE_STRUCTURED_OUTPUT.test(model) } : {});

  return {
    name,
    capabilities,
    generate: (request) =>
      runAttempt(request, { idleTimeoutMs, secrets: endpoint.secrets(), translate }, async (attempt) => {
        const body = endpoint.withExtraBody(messagesRequest(request, capabilities(request.model), options));
        return converse(await connect(endpoint, attempt, options.fetch), body, attempt, request.onDelta);
      }),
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

function translate(error: unknown): ModelError | undefined {
  if (!(error instanceof APIError) || !(error.status || error.error)) return undefined;
  return serverError({ status: error.status, headers: error.headers, body: error.error ?? error.message });
}
