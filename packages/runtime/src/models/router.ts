import { type ModelCapabilities, type ModelProvider, NonokaError } from "@nonoka/core";
import { providerOf } from "@nonoka/core/internal";
import { CircuitBreaker, type CircuitBreakerOptions } from "./circuit-breaker.js";

export interface Route {
  /** `provider/model` */
  readonly name: string;
  readonly model: string;
  readonly provider: ModelProvider;
  readonly breaker: CircuitBreaker;
  readonly capabilities: ModelCapabilities;
}

/** Finds the provider for a `provider/model` name. */
export class Router {
  readonly #providers = new Map<string, Pick<Route, "provider" | "breaker">>();
  readonly #routes = new Map<string, Route>();

  constructor(providers: readonly ModelProvider[], breaker: CircuitBreakerOptions | false = {}) {
    for (const provider of providers) {
      if (typeof provider?.generate !== "function" || !/^[^/\s]+$/.test(provider.name ?? "")) {
        throw new NonokaError(
          "invalid_argument",
          `A provider needs a name with no "/", and a generate() method. Did you write openai for openai()?`,
        );
      }
      if (this.#providers.has(provider.name)) {
        throw new NonokaError("invalid_argument", `Two providers are named "${provider.name}". Give one another name.`);
      }
      this.#providers.set(provider.name, {
        provider,
        breaker: new CircuitBreaker(breaker || { failureThreshold: Infinity }),
      });
    }
  }

  route(name: string): Route {
    const known = this.#routes.get(name);
    if (known) return known;
    const entry = this.#providers.get(providerOf(name));
    if (!entry) {
      const names = [...this.#providers.keys()].join(", ") || "none";
      throw new NonokaError(
        "unknown_provider",
        `Model "${name}" needs a provider named "${providerOf(name)}". Add it to the Runner's providers, which are: ${names}.`,
      );
    }
    const model = name.slice(entry.provider.name.length + 1);
    const route = { ...entry, name, model, capabilities: entry.provider.capabilities?.(model) ?? {} };
    this.#routes.set(name, route);
    return route;
  }
}
