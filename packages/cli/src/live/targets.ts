import type { Agent, ModelSettings } from "@nonoka/core";
import { canonicalJson, own } from "@nonoka/core/internal";

/** A model, as some agents ask it. */
export interface Target {
  /** `provider/model` */
  readonly model: string;
  readonly agents: string[];
  readonly settings: Pick<ModelSettings, "temperature" | "reasoningEffort" | "providerOptions"> & { maxTokens: number };
  readonly timeoutMs: number;
}

const DEFAULT_TIMEOUT_MS = 120_000;
/** Options that would lift the limit on a reply, or have the vendor charge for searches. */
const UNBOUNDED = /^(max_?(completion_?|output_?)?tokens|n|web_search_options)$/i;

/** Fallbacks included. Agents that ask a model in the same way share one target. */
export function targetsOf(agents: readonly Agent[], maxTokens: number): Target[] {
  const targets = new Map<string, Target>();
  for (const agent of agents) {
    for (const model of new Set(agent.models)) {
      const settings = settingsOf(agent, model, maxTokens);
      const timeoutMs = agent.runtimeLimits.modelTimeoutMs ?? DEFAULT_TIMEOUT_MS;
      const key = canonicalJson([model, settings, timeoutMs]);
      const target = targets.get(key) ?? { model, agents: [], settings, timeoutMs };
      target.agents.push(agent.name);
      targets.set(key, target);
    }
  }
  return [...targets.values()];
}

export function providerOf(model: string): string {
  return model.split("/", 1)[0] as string;
}

function settingsOf(agent: Agent, model: string, maxTokens: number): Target["settings"] {
  const { temperature, reasoningEffort, providerOptions = {} } = agent;
  const provider = providerOf(model);
  const options = Object.entries(own(providerOptions, provider) ?? {}).filter(([name]) => !UNBOUNDED.test(name));
  return {
    temperature,
    reasoningEffort,
    providerOptions: options.length > 0 ? { [provider]: Object.fromEntries(options) } : undefined,
    maxTokens: Math.min(agent.maxTokens ?? maxTokens, maxTokens),
  };
}
