import type { Config } from "@nonoka/config";
import type { Agent, ModelSettings } from "@nonoka/core";
import { canonicalJson, own, providerOf } from "@nonoka/core/internal";
import { boundedFields } from "./request-fields.js";

/** A model, as some agents ask it. */
export interface Target {
  /** `provider/model` */
  readonly model: string;
  readonly agents: string[];
  readonly settings: Pick<ModelSettings, "temperature" | "reasoningEffort" | "providerOptions"> & { maxTokens: number };
  readonly timeoutMs: number;
  /** Fields of `extra_body` and `provider_options` that are sent, and that the limits do not allow for. */
  readonly unpricedFields: readonly string[];
  /** An imported provider may add fields that the check cannot see. */
  readonly isImported: boolean;
}

const DEFAULT_TIMEOUT_MS = 120_000;

/** Fallbacks included. Agents that ask a model in the same way share one target. */
export function targetsOf(agents: readonly Agent[], maxTokens: number, extraBodyOf: Config["extraBody"]): Target[] {
  const targets = new Map<string, Target>();
  for (const agent of agents) {
    for (const model of new Set(agent.models)) {
      const asked = howAsked(agent, providerOf(model), maxTokens, extraBodyOf);
      const timeoutMs = agent.runtimeLimits.modelTimeoutMs ?? DEFAULT_TIMEOUT_MS;
      const key = canonicalJson([model, asked.settings, timeoutMs]);
      const target = targets.get(key) ?? { model, agents: [], timeoutMs, ...asked };
      target.agents.push(agent.name);
      targets.set(key, target);
    }
  }
  return [...targets.values()];
}

function howAsked(
  agent: Agent,
  provider: string,
  limit: number,
  extraBodyOf: Config["extraBody"],
): Pick<Target, "settings" | "unpricedFields" | "isImported"> {
  const { temperature, reasoningEffort } = agent;
  const maxTokens = Math.min(agent.maxTokens ?? limit, limit);
  const extraBody = extraBodyOf(provider);
  const { options, unpriced } = boundedFields(
    extraBody ?? {},
    own(agent.providerOptions ?? {}, provider) ?? {},
    maxTokens,
  );
  const providerOptions = Object.keys(options).length > 0 ? { [provider]: options } : undefined;
  return {
    settings: { temperature, reasoningEffort, providerOptions, maxTokens },
    unpricedFields: unpriced,
    isImported: extraBody === undefined,
  };
}
