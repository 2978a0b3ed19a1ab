import type { Awaitable, JsonObject, ModelProvider } from "@nonoka/core";
import { own, providerOf } from "@nonoka/core/internal";
import type { EndpointOptions } from "@nonoka/core/provider";
import type { Place } from "../file/place.js";
import { suggest } from "../file/suggest.js";
import { aFunction, importValue, withMethod } from "../modules/import-value.js";
import { need } from "../modules/packages.js";
import { Once } from "../once.js";
import type { Project } from "../project.js";
import { BUILT_IN_PROVIDERS, type EndpointSpec, type ProviderSpec } from "../schema/providers.js";
import { findKeyFault } from "./api-key.js";
import { DemoModel } from "./demo-model.js";
import { createScripted } from "./scripted.js";
import { Secrets } from "./secrets.js";

const PROVIDER = withMethod<ModelProvider>("a provider", "generate");
const KEY_SOURCE = aFunction<() => Awaitable<string>>();

/** The file's providers and the built-in ones. Each is loaded when something first needs it. */
export class Providers {
  readonly #specs: Readonly<Record<string, ProviderSpec>>;
  readonly demo = new DemoModel();
  readonly secrets = new Secrets();
  readonly #project: Project;
  readonly #loading = new Once<ModelProvider>();
  readonly #loaded = new Map<string, ModelProvider>();

  constructor(project: Project) {
    const builtIn = BUILT_IN_PROVIDERS.map((type) => [type, { type }]);
    this.#specs = { ...Object.fromEntries(builtIn), ...project.spec.providers };
    this.#project = project;
  }

  assertKnown(model: string, place: Place): void {
    const name = providerOf(model);
    if (own(this.#specs, name)) return;
    const fix = suggest(name, Object.keys(this.#specs), "Providers");
    throw place.error(`There is no provider "${name}". ${fix} Others need an entry under "providers".`);
  }

  /** Undefined for an imported provider, whose requests the file does not describe. */
  extraBodyOf(name: string): JsonObject | undefined {
    const spec = own(this.#specs, name);
    if (!spec || "import" in spec) return undefined;
    return spec.type === "scripted" ? {} : (spec.extraBody ?? {});
  }

  /** Makes sure that a provider can be called, short of calling it. `usedAt` is blamed if it has no entry. */
  async verify(name: string, usedAt: Place): Promise<void> {
    await this.#load(name, usedAt);
    const spec = this.#specs[name] as ProviderSpec;
    const fault = "import" in spec || spec.type === "scripted" ? undefined : findKeyFault(name, spec);
    if (fault) throw this.#placeOf(name, usedAt).error(fault);
  }

  /** Stand-ins, so that a Runner that only lists sessions needs no key and no variable. */
  async forRunner(): Promise<ModelProvider[]> {
    // A Runner asks for capabilities once. A failure here is thrown again to whoever uses that provider.
    const { spec, place } = this.#project;
    await Promise.allSettled(Object.keys(spec.providers).map((name) => this.#load(name, place)));
    return Object.keys(this.#specs).map((name) => ({
      name,
      capabilities: (model) => this.#loaded.get(name)?.capabilities?.(model) ?? {},
      generate: async (request) => (await this.#load(name, this.#project.place)).generate(request),
    }));
  }

  #placeOf(name: string, usedAt: Place): Place {
    return own(this.#project.spec.providers, name) ? this.#project.place.at("providers", name) : usedAt;
  }

  #load(name: string, usedAt: Place): Promise<ModelProvider> {
    return this.#loading.get(name, async () => {
      const place = this.#placeOf(name, usedAt);
      this.#project.place.at("providers", name).requireVariables();
      const provider = await place.blame(() => this.#create(name, place));
      this.#loaded.set(name, provider);
      return provider;
    });
  }

  async #create(name: string, place: Place): Promise<ModelProvider> {
    const spec = this.#specs[name] as ProviderSpec;
    const { modules } = this.#project;
    if ("import" in spec) return importValue(modules, spec, PROVIDER, place);
    if (spec.type === "scripted") return spec.replies || spec.script ? createScripted(modules, spec, place) : this.demo;
    const options = await this.#optionsOf(name, spec, place);
    if (spec.type === "openai") return (await need("@nonoka/provider-openai", place)).openai(options);
    return (await need("@nonoka/provider-anthropic", place)).anthropic(options);
  }

  async #optionsOf(name: string, spec: EndpointSpec, place: Place): Promise<EndpointOptions> {
    const { type: _, baseUrl, apiKey: key, ...options } = spec;
    for (const value of Object.values(options.headers ?? {})) this.secrets.add(value.replace(/^\w+ /, ""));
    this.secrets.add(key);
    const apiKey = typeof key === "object" ? await this.#keySource(key, place.at("api_key")) : key;
    return { ...options, name, baseURL: baseUrl, apiKey };
  }

  async #keySource(reference: { import: string }, place: Place): Promise<() => Promise<string>> {
    const fetchKey = await importValue(this.#project.modules, reference, KEY_SOURCE, place);
    return async () => {
      const key = await fetchKey();
      this.secrets.addFetched(key);
      return key;
    };
  }
}
