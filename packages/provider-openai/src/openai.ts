import type { ModelProvider } from "@nonoka/core";
import { Endpoint, runAttempt, type Vendor } from "@nonoka/core/provider";
import { readChatCompletion, readChatStream } from "./chat/reply.js";
import { chatRequest } from "./chat/request.js";
import { connect, translate } from "./client.js";
import { dialectOf } from "./dialect.js";
import { CHOICES, checkChoices, type OpenAIOptions } from "./options.js";
import { readResponse, readResponseStream } from "./responses/reply.js";
import { responsesRequest } from "./responses/request.js";

const OPENAI: Vendor = {
  name: "openai",
  baseURL: "https://api.openai.com/v1",
  envPrefix: "OPENAI",
  options: Object.keys(CHOICES),
};

/** OpenAI, or with `baseURL` any server that speaks one of its two protocols. */
export function openai(options: OpenAIOptions = {}): ModelProvider {
  const endpoint = new Endpoint(OPENAI, options, process.env);
  const { name, idleTimeoutMs } = endpoint;
  checkChoices(name, options);
  const api = options.api ?? (endpoint.official ? "responses" : "chat");

  return {
    name,
    capabilities: (model) => dialectOf(model, endpoint, options).capabilities,
    generate: (request) =>
      runAttempt(request, { idleTimeoutMs, secrets: endpoint.secrets(), translate }, async (attempt) => {
        const { chat, responses } = await connect(endpoint, attempt, options.fetch);
        const dialect = dialectOf(request.model, endpoint, options);
        const { signal } = attempt;
        const { onDelta } = request;

        if (api === "chat") {
          const body = endpoint.withExtraBody(chatRequest(request, dialect));
          if (!onDelta) return readChatCompletion(await chat.completions.create(body, { signal }), attempt);
          return readChatStream(await chat.completions.create({ ...body, stream: true }, { signal }), attempt, onDelta);
        }

        const body = endpoint.withExtraBody(responsesRequest(request, dialect));
        const response = onDelta
          ? await readResponseStream(await responses.create({ ...body, stream: true }, { signal }), onDelta)
          : await responses.create(body, { signal });
        return readResponse(response, attempt, dialect.official ? undefined : body.max_output_tokens);
      }),
  };
}
