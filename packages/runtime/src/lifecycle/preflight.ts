import { type Agent, NonokaError } from "@nonoka/core";
import { isAgentTool, MAX_AGENT_DEPTH } from "../agents/agent-tool.js";
import { toolsetOf } from "../dispatch/toolset.js";
import { assertPriced } from "../loop/budgets.js";
import type { Environment } from "../run/environment.js";

/** Refuses, before anything is recorded or spent, an agent or a sub-agent that this Runner cannot run. */
export function preflight(env: Environment, agent: Agent, isCapped = false, depth = 0): void {
  if (agent.models.length === 0) {
    throw new NonokaError(
      "invalid_agent",
      `Agent "${agent.name}" has no model. Give it one, such as model: "openai/gpt-5".`,
    );
  }
  const needsPrices = isCapped || agent.runtimeLimits.maxCostUsd !== undefined;
  for (const model of agent.models) {
    env.router.route(model);
    if (needsPrices) assertPriced(env, model);
  }
  if (depth === MAX_AGENT_DEPTH) return;
  for (const tool of toolsetOf(agent).byName.values())
    if (isAgentTool(tool)) preflight(env, tool.agent, needsPrices, depth + 1);
}
