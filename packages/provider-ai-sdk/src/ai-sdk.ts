import { type JsonObject, type ModelCapabilities, ModelError, type ModelProvider, NonokaError } from "@nonoka/core";
import { idleTimeout, runAttempt, withSendableArgumentNames } from "@nonoka/core/provider";
import { type CallContext, callOf } from "./call.js";
import { converse } from "./converse.js";
import { translate } from "./failure.js";
import { OptionalParts } from "./optional-parameters.js";
import { generateSegment, streamSegment } from "./segment.js";
import { type AiSdkModel, assertSupported, type SupportedModel } from "./specification.js";
import { vendorOf } from "./vendor.js";

export interface AiSdkOptions {
  /** What `"name/model"` routes by. Default: the AI SDK's name for the provider, up to its first dot. */
  name?: string | undefined;
  /** The AI SDK's `providerOptions`, for every request. */
  providerOptions?: Readonly<Record<string, JsonObject>> | undefined;
  /** How long the server may be silent. Default: fifteen minutes. */
  idleTimeoutMs?: number | undefined;
  /** The AI SDK does not say what a model can do, so nothing is assumed. */
  capabilities?: ModelCapabilities | ((model: string) => ModelCapabilities | undefined) | undefined;
}

const OPTIONS = ["name", "providerOptions", "idleTimeoutMs", "capabilities"];
const IGNORES_STREAM =
  "The server answered a request for a stream with plain JSON, which the AI SDK cannot read. It was asked again, and is now asked for whole replies.";

type Source = AiSdkModel | ((modelId: string) => AiSdkModel);

/**
 * A provider of the AI SDK, such as `google`, or one of its language models, as a Nonoka provider.
 *
 * @example
 * ```ts
 * declare const google: (modelId: string) => AiSdkModel; // import { google } from "@ai-sdk/google";
 *
 * const providers = [aiSdk(google)]; // For "google/gemini-2.5-pro".
 * ```
 */
export function aiSdk(source: Source, options: AiSdkOptions = {}): ModelProvider {
  checkOptions(options);
  if (typeof source !== "function") assertSupported(source);
  const name = options.name ?? nameOf(source);
  const rules = { idleTimeoutMs: idleTimeout(options.idleTimeoutMs), translate };
  const capabilities = (model: string): ModelCapabilities =>
    (typeof options.capabilities === "function" ? options.capabilities(model) : options.capabilities) ?? {};
  /** The models whose server ignores `stream`. */
  const unstreamed = new Set<string>();

  return {
    name,
    capabilities,
    generate: (asked) =>
      runAttempt(asked, rules, async (attempt) => {
        const model = modelOf(source, asked.model);
        const { providerOptions } = options;
        const vendor = vendorOf(model, providerOptions);
        const optional = new OptionalParts(asked.omit);
        const warnings: string[] = [];
        const context: CallContext = {
          model,
          vendor,
          capabilities: capabilities(asked.model),
          providerOptions,
          optional,
          warnings,
        };
        // Other models take any argument names, and understand the real ones best.
        const isClaude = /claude|anthropic|bedrock/i.test(`${model.provider} ${model.modelId}`);
        const renamed = isClaude ? withSendableArgumentNames(asked) : undefined;
        const first = { ...(await callOf(renamed?.request ?? asked, context)), abortSignal: attempt.signal };
        const isStreamed = !unstreamed.has(asked.model) && optional.admit("stream");
        attempt.optionalParameters = optional.parameters;

        const reply = await converse(first, context, attempt, async (call) => {
          const streamed = isStreamed ? await streamSegment(model, call, attempt, asked.onDelta) : undefined;
          if (streamed) return streamed;
          attempt.alive();
          const whole = await generateSegment(model, call, asked.onDelta);
          if (isStreamed) {
            unstreamed.add(asked.model);
            warnings.push(IGNORES_STREAM);
          }
          return whole;
        });
        return renamed ? renamed.restore(reply) : reply;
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
