import type {
  LanguageModelV2FinishReason,
  LanguageModelV2Usage,
  LanguageModelV3,
  LanguageModelV3FinishReason,
  LanguageModelV3Usage,
  SharedV3ProviderMetadata,
} from "@ai-sdk/provider";
import { NonokaError } from "@nonoka/core";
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
