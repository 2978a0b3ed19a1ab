import { subAgentOf } from "../tools/sub-agent.js";
import { toolsOf } from "../tools/tool-registry.js";
import type { Agent } from "./agent.js";
import { handoffsOf } from "./handoffs.js";

/** The agent, and those that it can hand off or delegate to, at any depth. */
export function agentsWithin(root: Agent): Set<Agent> {
  const agents = new Set([root]);
  for (const agent of agents)
    for (const next of [...handoffsOf(agent), ...[...toolsOf(agent).values()].map(subAgentOf)])
      if (next) agents.add(next);
  return agents;
}
