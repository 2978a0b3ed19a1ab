import { type ModelCatalog, type ModelPrice, NonokaError } from "@nonoka/core";
import { catalogOf, findPriceFault, own } from "@nonoka/core/internal";
import { type BundledModel, bundledModel, bundledProvider } from "./bundled-prices.js";

/** Prices in US dollars per million tokens, a context window, or both. */
export type ModelOverride = ModelPrice | { contextWindow: number };

export interface ModelCatalogOptions {
  /** By `provider/model`. These win over the bundled data. */
  overrides?: Readonly<Record<string, ModelOverride>> | undefined;
  /**
   * What your names stand for: a provider (`{ work: "openai" }`) or one model (`{ "azure/prod": "azure/gpt-5" }`).
   * With `null` the bundled data is not used, as for a provider named `openai` that points at a local server.
   */
  aliases?: Readonly<Record<string, string | null>> | undefined;
}

/** Names that providers commonly go by, where the data has another. */
const KNOWN_ALIASES = {
  "amazon-bedrock": "aws",
  bedrock: "aws",
  gemini: "google",
  togetherai: "together",
  xai: "x-ai",
};

/**
 * Prices and context windows for a Runner's `prices`, from data bundled with `@pydantic/genai-prices`.
 *
 * @example
 * ```ts
 * const prices = modelCatalog({ overrides: { "local/qwen3": { input: 0.1, output: 0.4 } } });
 * new Runner({ checkpoint: memoryStore(), prices });
 * ```
 */
export function modelCatalog({ overrides = {}, aliases = {} }: ModelCatalogOptions = {}): ModelCatalog {
  for (const [model, override] of Object.entries(overrides)) checkOverride(model, override);
  for (const [name, target] of Object.entries(aliases)) checkAlias(name, target, overrides);
  const priced = Object.entries(overrides).filter((entry): entry is [string, ModelPrice] => "input" in entry[1]);
  const ownPrices = catalogOf(Object.fromEntries(priced));

  const cache = new Map<string, { alias: string; bundled: BundledModel | undefined }>();
  const lookUp = (model: string): { alias: string; bundled: BundledModel | undefined } => {
    const cached = cache.get(model);
    if (cached) return cached;
    const alias = resolve(model, aliases);
    const found = { alias: alias ?? model, bundled: alias === null ? undefined : findBundled(alias) };
    cache.set(model, found);
    return found;
  };
  return {
    costUsd(model, usage) {
      const { alias, bundled } = lookUp(model);
      return ownPrices.costUsd(model, usage) ?? ownPrices.costUsd(alias, usage) ?? bundled?.costUsd(usage);
    },
    contextWindow(model) {
      const { alias, bundled } = lookUp(model);
      return own(overrides, model)?.contextWindow ?? own(overrides, alias)?.contextWindow ?? bundled?.contextWindow;
    },
  };
}

function resolve(name: string, aliases: Readonly<Record<string, string | null>>): string | null {
  const exact = own(aliases, name);
  if (exact !== undefined) return exact;
  const [provider, model] = split(name);
  const target = own(aliases, provider);
  return target === null ? null : `${target ?? provider}/${model}`;
}

function findBundled(name: string): BundledModel | undefined {
  const [provider, model] = split(name);
  return bundledModel(providerId(provider), model);
}

function providerId(name: string): string {
  return own(KNOWN_ALIASES, name) ?? name;
}

/** A model's own name may hold slashes. */
function split(name: string): [provider: string, model: string] {
  const [provider = "", ...model] = name.split("/");
  return [provider, model.join("/")];
}

function checkOverride(model: string, override: ModelOverride): void {
  const fault = findPriceFault(model, override);
  if (fault) throw new NonokaError("invalid_argument", `The override for "${model}" ${fault}.`);
}

function checkAlias(name: string, target: string | null, overrides: Readonly<Record<string, ModelOverride>>): void {
  if (target === null) return;
  const refuse = (fault: string): never => {
    throw new NonokaError("invalid_argument", `The alias "${name}" stands for "${target}", ${fault}.`);
  };
  if (typeof target !== "string" || name.includes("/") !== target.includes("/"))
    refuse("but a provider must stand for a provider, and a provider/model for a provider/model");
  const isKnown = target.includes("/")
    ? own(overrides, target) || findBundled(target)
    : Object.keys(overrides).some((model) => split(model)[0] === target) || bundledProvider(providerId(target));
  if (!isKnown) refuse("which is in neither the bundled data nor the overrides");
}
