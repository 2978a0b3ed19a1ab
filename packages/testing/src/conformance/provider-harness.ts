import type { FinishReason, ModelErrorKind, ModelProvider } from "@nonoka/core";

/** A piece of a reply. A streaming backend should send each in at least two deltas. */
export type ScenarioPart =
  | { type: "text"; text: string }
  /** Send the signature as whatever the protocol wants back: a signature, encrypted reasoning or the like. */
  | { type: "reasoning"; text: string; signature: string }
  /** Empty `arguments` stand for a call that has none. */
  | { type: "tool_call"; id: string; name: string; arguments: string };

export interface ScenarioUsage {
  /** Cache reads included. */
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens: number;
}

/** What the backend does with every request, in terms that belong to no vendor. */
export type ProviderScenario =
  | { type: "reply"; content: ScenarioPart[]; finish: FinishReason; usage?: ScenarioUsage | undefined }
  /** Turns the request away as the vendor does for this kind. With `auth`, quotes the key in the message. */
  | { type: "rejection"; kind: Exclude<ModelErrorKind, "network">; retryAfterSeconds?: number }
  /**
   * Begins a reply and never finishes it: goes silent, ends the response cleanly, destroys the connection,
   * or sends an overload error inside the stream.
   */
  | { type: "breakdown"; content: ScenarioPart[]; how: "stall" | "end" | "disconnect" | "error" };

export interface ProviderStage {
  provider: ModelProvider;
  /** The model to ask the provider for. */
  model: string;
  /** The body of each request that the backend has received so far. */
  requests(): readonly string[];
  close(): void | Promise<void>;
}

/**
 * What `providerConformance` needs to test a provider: a way to start a backend that speaks its protocol.
 *
 * @example
 * ```ts
 * declare function serve(scenario: ProviderScenario): Promise<{ url: string; bodies: string[]; close(): void }>;
 *
 * const harness: ProviderHarness = {
 *   async start(scenario, settings) {
 *     const { url, bodies, close } = await serve(scenario);
 *     return { provider: openai({ baseURL: url, ...settings }), model: "gpt-5", requests: () => bodies, close };
 *   },
 * };
 * ```
 */
export interface ProviderHarness {
  /**
   * Starts a backend that plays the scenario, and makes a provider for it with these settings.
   * The backend should refuse what the vendor refuses, or the cases about awkward histories prove little.
   */
  start(scenario: ProviderScenario, settings: { apiKey: string; idleTimeoutMs: number }): Promise<ProviderStage>;
  /** Cases that do not apply, by name, each with its reason. They are left out. */
  exceptions?: Readonly<Record<string, string>>;
}
