import type { JsonObject } from "@nonoka/core";
import type { SupportedModel } from "./specification.js";

/** The packages whose options and habits are known here. */
export type KnownPackage = "anthropic" | "openai" | "google" | "groq" | "bedrock";

export interface Vendor {
  /** Undefined for any other package. */
  package: KnownPackage | undefined;
  /** The key in `providerOptions` that the model reads. */
  key: string;
}

/** By a model's `provider`, or by its class if that has been renamed. Claude comes first, since the others host it too. */
const PACKAGES: readonly [KnownPackage, provider: RegExp, className: RegExp][] = [
  ["anthropic", /\banthropic\b/, /^_?Anthropic/],
  ["openai", /^(openai|azure)\./, /^_?OpenAI(Chat|Responses)/],
  ["google", /^google\.(generative-ai|vertex)/, /^_?Google/],
  ["groq", /^groq\./, /^_?Groq/],
  ["bedrock", /^amazon-bedrock$/, /^_?(Amazon)?Bedrock/],
];

/** With options under one of these keys, a model no longer reads those under its package's usual key. */
const HOST_KEYS: readonly [provider: RegExp, key: string][] = [
  [/^azure\.responses$/, "azure"],
  [/vertex/, "googleVertex"],
  [/vertex/, "vertex"],
  [/bedrock/, "amazonBedrock"],
];

export function vendorOf(model: SupportedModel, given: Readonly<Record<string, JsonObject>> = {}): Vendor {
  const { provider } = model;
  const className = model.constructor?.name ?? "";
  // This package serves any vendor, under that vendor's name, and has options of its own.
  const isGeneric = className.includes("OpenAICompatible");
  const known = isGeneric
    ? undefined
    : PACKAGES.find(([, name, type]) => name.test(provider) || type.test(className))?.[0];
  const own = HOST_KEYS.find(([name, key]) => name.test(provider) && given[key] && known !== "anthropic")?.[1];
  return { package: known, key: own ?? known ?? provider.replace(/\..*/, "") };
}
