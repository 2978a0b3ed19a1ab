import type { ModelProvider, ModelReply, ModelRequest } from "@nonoka/core";
import { Endpoint, type ModelAttempt, runAttempt, type Vendor, withSendableArgumentNames } from "@nonoka/core/provider";
import { requestBody } from "./body.js";
import { readChat } from "./chat/reply.js";
import { connect, translate } from "./client.js";
import { dialectOf } from "./dialect.js";
import { checkNothingWasCut, isOllama } from "./ollama/cut-prompt.js";
import { optionalParametersOf } from "./optional-parameters.js";
import { CHOICES, checkChoices, type OpenAIOptions } from "./options.js";
import { payloadsOf } from "./payloads.js";
import { collectResponse, readResponse } from "./responses/reply.js";

const OPENAI: Vendor = {
  name: "openai",
  baseURL: "https://api.openai.com/v1",
  envPrefix: "OPENAI",
  options: Object.keys(CHOICES),
};

/**
 * A provider for OpenAI or, with `baseURL`, for any server that speaks one of its two protocols.
 *
 * @example
 * ```ts
 * const providers = [
 *   openai(), // For "openai/gpt-5", with OPENAI_API_KEY.
 *   openai({ name: "local", baseURL: "http://127.0.0.1:11434/v1" }), // For "local/qwen3".
 * ];
 * ```
 */
export function openai(options: OpenAIOptions = {}): ModelProvider {
  const endpoint = new Endpoint(OPENAI, options, process.env);
  const { name, idleTimeoutMs } = endpoint;
  checkChoices(name, options);

  return {
    name,
    capabilities: (model) => dialectOf(model, endpoint, options).capabilities,
    generate: (request) =>
      runAttempt(request, { idleTimeoutMs, secrets: endpoint.secrets(), translate }, (attempt) =>
        exchange(request, attempt, endpoint, options),
      ),
  };
}

async function exchange(
  asked: ModelRequest,
  attempt: ModelAttempt,
  endpoint: Endpoint,
  options: OpenAIOptions,
): Promise<ModelReply> {
  const dialect = dialectOf(asked.model, endpoint, options);
  const renamed = dialect.plainArgumentNames ? withSendableArgumentNames(asked) : undefined;
  const request = renamed?.request ?? asked;
  const warnings: string[] = [];
  const body = requestBody(request, dialect, endpoint, warnings);
  const client = await connect(endpoint, attempt, options.fetch);
  attempt.optionalParameters = optionalParametersOf(body, request);

  const path = dialect.api === "chat" ? "/chat/completions" : "/responses";
  const payloads = payloadsOf(await client.post(path, { body, signal: attempt.signal }).asResponse());
  const tokenLimit = dialect.official ? undefined : body.max_output_tokens;
  const { reply, fingerprint } =
    dialect.api === "chat"
      ? await readChat(payloads, attempt, request)
      : { reply: readResponse(await collectResponse(payloads, request.onDelta), attempt, tokenLimit) };

  if (isOllama(endpoint, dialect, fingerprint))
    await checkNothingWasCut({ client, attempt, request, dialect, body }, warnings);
  return { ...(renamed?.restore(reply) ?? reply), ...(warnings.length > 0 && { warnings }) };
}
