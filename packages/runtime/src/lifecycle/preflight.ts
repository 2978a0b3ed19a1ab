import { type Agent, NonokaError, type PlanJson } from "@nonoka/core";
import { isLive } from "@nonoka/core/internal";
import { isAgentTool } from "../agents/agent-tool.js";
import { MAX_AGENT_DEPTH } from "../agents/child-run.js";
import { toolsetOf } from "../dispatch/toolset.js";
import { assertPriced } from "../loop/budgets.js";
import type { Environment } from "../run/environment.js";

/** Refuses, before anything is recorded or spent, an agent or a sub-agent that this Runner cannot run as it is meant. */
export function preflight(
  env: Environment,
  agent: Agent,
  plan: PlanJson | undefined,
  isCapped = false,
  depth = 0,
): void {
  const needsPrices = isCapped || agent.runtimeLimits.maxCostUsd !== undefined;
  if (!plan && agent.models.length === 0) {
    throw new NonokaError(
      "invalid_agent",
      `Agent "${agent.name}" has no model. Give it one, such as model: "openai/gpt-5".`,
    );
  }
  for (const model of plan ? [] : agent.models) {
    env.router.route(model);
    if (needsPrices) assertPriced(env, model);
  }
  if (agent.approval.length > 0) assertRulesApply(agent);
  if (depth < MAX_AGENT_DEPTH)
    for (const child of childrenOf(agent, plan)) preflight(env, child, undefined, needsPrices, depth + 1);
}

function childrenOf(agent: Agent, plan?: PlanJson): Agent[] {
  const delegates = [...toolsetOf(agent).byName.values()].filter(isAgentTool);
  return delegates
    .filter(({ name }) => !plan || plan.steps.some(({ tool }) => tool === name))
    .map((tool) => tool.agent);
}

/** A rule with a misspelt name gates nothing. That can be told only where no tool can turn up later. */
function assertRulesApply(root: Agent): void {
  const family = new Set([root]);
  for (const agent of family) for (const child of childrenOf(agent)) family.add(child);
  if (
    [...family].some(({ tools, extensions, reflection }) => tools.some(isLive) || extensions.length > 0 || reflection)
  )
    return;
  const tools = [...family].flatMap((agent) => [...toolsetOf(agent).byName.keys()]);
  const idle = root.approval.find((rule) => !rule.tool.includes("*") && !tools.includes(rule.tool));
  if (!idle) return;
  throw new NonokaError(
    "invalid_agent",
    `Agent "${root.name}" has an approval rule for "${idle.tool}", but no such tool. Tools: ${tools.join(", ") || "none"}.`,
  );
}
