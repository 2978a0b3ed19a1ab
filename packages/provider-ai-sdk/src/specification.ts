import type {
  LanguageModelV2FinishReason,
  LanguageModelV2Usage,
  LanguageModelV3,
  LanguageModelV3FinishReason,
  LanguageModelV3Usage,
  SharedV3ProviderMetadata,
} from "@ai-sdk/provider";
import { NonokaError, type TokenUsage } from "@nonoka/core";
import { isObject } from "@nonoka/core/internal";

/** A language model of the AI SDK. The shape is loose so that models typed by any copy of the SDK fit. */
export interface AiSdkModel {
  readonly specificationVersion: string;
  readonly provider: string;
  readonly modelId: string;
  doGenerate(options: never): PromiseLike<unknown>;
  doStream(options: never): PromiseLike<unknown>;
}

/** Versions 2 and 4 differ from 3, in what we use, only in how files, usage and finish reasons are written. */
export type SupportedModel = Omit<LanguageModelV3, "specificationVersion"> & {
  readonly specificationVersion: "v2" | "v3" | "v4";
};

export interface Ending {
  finishReason: LanguageModelV2FinishReason | LanguageModelV3FinishReason;
  usage: LanguageModelV2Usage | LanguageModelV3Usage;
  providerMetadata?: SharedV3ProviderMetadata | undefined;
}

export function assertSupported(model: unknown): asserts model is SupportedModel {
  if (!isObject(model) || typeof model.doGenerate !== "function" || typeof model.doStream !== "function") {
    throw new NonokaError(
      "invalid_argument",
      'aiSdk() takes an AI SDK provider, such as google, or a language model, such as google("gemini-2.5-pro").',
    );
  }
  const version = String(model.specificationVersion);
  if (!["v2", "v3", "v4"].includes(version)) {
    throw new NonokaError(
      "invalid_argument",
      `The AI SDK model "${model.modelId}" follows specification ${version}, and aiSdk() supports v2, v3 and v4. ` +
        "Install the release of its package that is made for AI SDK 5, 6 or 7.",
    );
  }
}

/** `unknown` means that the server never said, as when its stream broke off. */
export function finishLabel({ finishReason }: Ending): string {
  if (typeof finishReason === "string") return finishReason;
  return finishReason.unified === "other" && !finishReason.raw ? "unknown" : finishReason.unified;
}

export function usageOf({ usage, providerMetadata }: Ending): TokenUsage | undefined {
  const counted = isVersion2(usage)
    ? version2Usage(usage, providerMetadata)
    : {
        inputTokens: usage.inputTokens.total ?? 0,
        outputTokens: usage.outputTokens.total ?? 0,
        cacheReadTokens: usage.inputTokens.cacheRead,
        cacheWriteTokens: usage.inputTokens.cacheWrite,
        reasoningTokens: usage.outputTokens.reasoning,
      };
  // No request is without input, so this is a server that did not count.
  return counted.inputTokens > 0 ? counted : undefined;
}

function isVersion2(usage: Ending["usage"]): usage is LanguageModelV2Usage {
  return !isObject(usage.inputTokens);
}

/** Version 2 passes on each vendor's way of counting: some leave out cached input, and some reasoning. */
function version2Usage(usage: LanguageModelV2Usage, { anthropic, bedrock }: SharedV3ProviderMetadata = {}): TokenUsage {
  const { inputTokens = 0, outputTokens = 0, totalTokens = 0, cachedInputTokens, reasoningTokens } = usage;
  const shared = { cacheReadTokens: cachedInputTokens, reasoningTokens };
  if (!anthropic && !bedrock) {
    return { ...shared, inputTokens, outputTokens: Math.max(outputTokens, totalTokens - inputTokens) };
  }
  const written = isObject(bedrock?.usage) ? bedrock.usage.cacheWriteInputTokens : anthropic?.cacheCreationInputTokens;
  const cacheWriteTokens = typeof written === "number" ? written : undefined;
  const cached = (cachedInputTokens ?? 0) + (cacheWriteTokens ?? 0);
  return { ...shared, inputTokens: inputTokens + cached, outputTokens, cacheWriteTokens };
}
