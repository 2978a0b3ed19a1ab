import type { JSONSchema7, LanguageModelV3CallOptions, SharedV3ProviderOptions } from "@ai-sdk/provider";
import {
  type JsonObject,
  type JsonSchema,
  type ModelCapabilities,
  ModelError,
  type ModelProvider,
  type ModelRequest,
  NonokaError,
} from "@nonoka/core";
import { idleTimeout, outputFormat, runAttempt, strictSchema, toolParameters } from "@nonoka/core/provider";
import { translate } from "./failure.js";
import { promptOf } from "./prompt.js";
import { readStream, replyOf } from "./reply.js";
import { type AiSdkModel, assertSupported, type SupportedModel } from "./specification.js";

export interface AiSdkOptions {
  /** What `"name/model"` routes by. Default: the AI SDK's name for the provider, up to its first dot. */
  name?: string | undefined;
  /** The AI SDK's `providerOptions`, for every request. */
  providerOptions?: Readonly<Record<string, JsonObject>> | undefined;
  /** How long the server may be silent. Without streaming, that is the whole wait. Default: five minutes. */
  idleTimeoutMs?: number | undefined;
  /** The AI SDK does not say what a model can do, so nothing is assumed. */
  capabilities?: ModelCapabilities | ((model: string) => ModelCapabilities | undefined) | undefined;
}

const OPTIONS = ["name", "providerOptions", "idleTimeoutMs", "capabilities"];

type Source = AiSdkModel | ((modelId: string) => AiSdkModel);

/** A provider of the AI SDK, such as `google`, or one of its language models, as a Nonoka provider. */
export function aiSdk(source: Source, options: AiSdkOptions = {}): ModelProvider {
  checkOptions(options);
  if (typeof source !== "function") assertSupported(source);
  const name = options.name ?? nameOf(source);
  const rules = { idleTimeoutMs: idleTimeout(options.idleTimeoutMs), translate };
  const capabilities = (model: string): ModelCapabilities =>
    (typeof options.capabilities === "function" ? options.capabilities(model) : options.capabilities) ?? {};

  return {
    name,
    capabilities,
    generate: (request) =>
      runAttempt(request, rules, async (attempt) => {
        const model = modelOf(source, request.model);
        const call: LanguageModelV3CallOptions = {
          ...(await callOf(request, model, capabilities(request.model))),
          providerOptions: options.providerOptions as SharedV3ProviderOptions | undefined,
          abortSignal: attempt.signal,
        };
        attempt.alive();
        if (!request.onDelta) {
          const result = await model.doGenerate(call);
          return replyOf(result.content, result, attempt);
        }
        // Raw chunks let pings count as signs of life.
        const { stream } = await model.doStream({ ...call, includeRawChunks: true });
        return readStream(stream, attempt, request.onDelta);
      }),
  };
}

/** A `baseURL` that was ignored here would send the conversation to the vendor. */
function checkOptions(options: AiSdkOptions): void {
  const unknown = Object.keys(options).find((key) => !OPTIONS.includes(key));
  if (!unknown) return;
  throw new NonokaError(
    "invalid_argument",
    `aiSdk() has no option "${unknown}". Options: ${OPTIONS.join(", ")}. Set keys and addresses on the AI SDK provider.`,
  );
}

function nameOf(source: Source): string {
  const model = typeof source === "function" ? sample(source) : source;
  assertSupported(model);
  return model.provider.replace(/\..*/, "");
}

/** Only a model knows its provider's name. Making one sends nothing. */
function sample(provider: (modelId: string) => AiSdkModel): AiSdkModel {
  try {
    return provider("model");
  } catch (cause) {
    throw new NonokaError("invalid_argument", "aiSdk() cannot tell this provider's name. Pass { name }.", { cause });
  }
}

function modelOf(source: Source, modelId: string): SupportedModel {
  if (typeof source !== "function" && source.modelId !== modelId) {
    throw new ModelError(
      "invalid_request",
      `This provider has only the model "${source.modelId}". Name that, or give aiSdk() the provider function.`,
    );
  }
  const model = typeof source === "function" ? source(modelId) : source;
  assertSupported(model);
  return model;
}

async function callOf(
  request: ModelRequest,
  model: SupportedModel,
  capabilities: ModelCapabilities,
): Promise<LanguageModelV3CallOptions> {
  const { system, format } = outputFormat(request, capabilities, portableSchema);
  const prompt = await promptOf(request.messages, model);
  return {
    prompt: system ? [{ role: "system", content: system.toWellFormed() }, ...prompt] : prompt,
    ...(request.tools.length > 0 && {
      tools: request.tools.map(({ name, description, inputSchema }) => ({
        type: "function",
        name,
        description,
        inputSchema: toolParameters(inputSchema),
      })),
      toolChoice:
        typeof request.toolChoice === "object"
          ? { type: "tool", toolName: request.toolChoice.tool }
          : { type: request.toolChoice },
    }),
    responseFormat: format && { type: "json", schema: format },
    temperature: request.temperature,
    maxOutputTokens: request.maxTokens,
  };
}

/** Some packages ask for strict mode without checking, so they get only a schema that every vendor can enforce. */
function portableSchema(schema: JsonSchema): JSONSchema7 | undefined {
  const strict = schema.type === "object" ? strictSchema(schema) : undefined;
  return strict?.optionalProperties === 0 && !strict.mayRecurse ? strict.schema : undefined;
}
