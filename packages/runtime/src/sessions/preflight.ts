import { type Agent, NonokaError } from "@nonoka/core";
import { BACKGROUND_AGENT, isLive, isWorkflow, subAgentOf, teamOf } from "@nonoka/core/internal";
import { toolsetOf } from "../calls/toolset.js";
import { actingTeam } from "../handoffs/acting-agent.js";
import { assertPriced } from "../models/budgets.js";
import type { RunRequest } from "../programs/contract/program.js";
import { PROGRAMS } from "../programs/programs.js";
import { MAX_AGENT_DEPTH } from "../programs/sub-agent/sub-agent-executor.js";
import type { Environment } from "./environment.js";

/** Refuses, before anything is recorded or spent, an agent or a sub-agent that this Runner cannot run as it is meant. */
export function preflight(env: Environment, agent: Agent, request: RunRequest, isCapped = false, depth = 0): void {
  const hasTeam = agent.handoffs && PROGRAMS[request.paradigm].usesModel;
  for (const member of hasTeam ? actingTeam(agent).values() : [agent]) check(env, member, request, isCapped, depth);
  if (agent.approval.length > 0 || hasTeam) for (const member of teamOf(agent).values()) assertRulesApply(member);
}

function check(env: Environment, agent: Agent, request: RunRequest, isCapped: boolean, depth: number): void {
  const program = PROGRAMS[request.paradigm];
  const needsPrices = isCapped || agent.runtimeLimits.maxCostUsd !== undefined;
  if (isWorkflow(agent as unknown) !== (request.paradigm === "workflow")) {
    const is =
      request.paradigm === "workflow" ? "is not a workflow, and this run is one" : "is a workflow. Use runWorkflow";
    throw new NonokaError("invalid_agent", `"${agent.name}" ${is}.`);
  }
  if (program.usesModel && agent.models.length === 0) {
    throw new NonokaError(
      "invalid_agent",
      `Agent "${agent.name}" has no model. Give it one, such as model: "openai/gpt-5".`,
    );
  }
  for (const model of program.usesModel ? agent.models : []) {
    env.router.route(model);
    if (needsPrices) assertPriced(env, model);
  }
  const children = childrenOf(agent, program.toolsNeeded?.(request));
  if (depth < MAX_AGENT_DEPTH)
    for (const child of children)
      preflight(env, child, { paradigm: isWorkflow(child) ? "workflow" : "react" }, needsPrices, depth + 1);
}

function childrenOf(agent: Agent, among?: readonly string[]): Agent[] {
  const delegates = [...toolsetOf(agent).byName.values()].filter(subAgentOf);
  return delegates.filter(({ name }) => among?.includes(name) ?? true).map((tool) => subAgentOf(tool) as Agent);
}

/** A rule with a misspelt name gates nothing. That can be told only where no tool can turn up later. */
function assertRulesApply(root: Agent): void {
  if (root.approval.length === 0) return;
  const family = new Set(actingTeam(root).values());
  for (const agent of family)
    for (const child of childrenOf(agent)) for (const each of actingTeam(child).values()) family.add(each);
  const mayGainTools = (agent: Agent): boolean =>
    agent.tools.some((tool) => isLive(tool) || BACKGROUND_AGENT in tool) ||
    agent.extensions.length > 0 ||
    Boolean(agent.reflection) ||
    isWorkflow(agent);
  if ([...family].some(mayGainTools)) return;
  const tools = [...new Set([...family].flatMap((agent) => [...toolsetOf(agent).byName.keys()]))];
  const idle = root.approval.find((rule) => !rule.tool.includes("*") && !tools.includes(rule.tool));
  if (!idle) return;
  throw new NonokaError(
    "invalid_agent",
    `Agent "${root.name}" has an approval rule for "${idle.tool}", but no such tool. Tools: ${tools.join(", ") || "none"}.`,
  );
}
