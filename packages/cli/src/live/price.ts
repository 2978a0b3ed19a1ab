import type { Config } from "@nonoka/config";
import { defineAgent, type ModelProvider, type TokenUsage } from "@nonoka/core";
import type { Limits } from "./budget.js";
import { AGENT_NAME, scratchRunner } from "./scratch-runner.js";
import { providerOf } from "./targets.js";

/** What the limits would cost in dollars, or null if the model has no price. Nothing is sent. */
export async function priceOf(config: Config, model: string, limits: Limits): Promise<number | null> {
  const input = await costOf(config, model, { inputTokens: 1, outputTokens: 0 });
  const output = input === null ? null : await costOf(config, model, { inputTokens: 0, outputTokens: 1 });
  return input === null || output === null ? null : input * limits.inputTokens + output * limits.outputTokens;
}

/** A config gives its prices only to a Runner, so a stand-in for the provider reports the usage to one. */
async function costOf(config: Config, model: string, usage: TokenUsage): Promise<number | null> {
  const standIn: ModelProvider = {
    name: providerOf(model),
    generate: async () => ({ content: [{ type: "text", text: "Priced." }], finish: "stop", usage }),
  };
  const runner = await scratchRunner(config, { providers: [standIn] });
  const result = await runner.runReact(defineAgent({ name: AGENT_NAME, model }), "What does one token cost?");
  const { inputTokens, outputTokens, costUsd } = result.usage;
  // Middleware may have answered in the stand-in's place.
  return inputTokens + outputTokens === 1 ? costUsd : null;
}
