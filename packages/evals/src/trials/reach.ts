import type { Agent } from "@nonoka/core";
import { handoffsOf, handoffToolName, subAgentOf, toolsOf } from "@nonoka/core/internal";

/** The agent, and those that it can hand off or delegate to, at any depth. */
export function agentsWithin(root: Agent): Set<Agent> {
  const agents = new Set([root]);
  for (const agent of agents)
    for (const next of [...handoffsOf(agent), ...[...toolsOf(agent).values()].map(subAgentOf)])
      if (next) agents.add(next);
  return agents;
}

/** Code may call further tools, and a workflow's steps have no tools at all. */
export function toolNamesWithin(root: Agent): Set<string> {
  const namesOf = (agent: Agent): string[] => [
    ...toolsOf(agent).keys(),
    ...handoffsOf(agent).map(({ name }) => handoffToolName(name)),
  ];
  return new Set([...agentsWithin(root)].flatMap(namesOf));
}
