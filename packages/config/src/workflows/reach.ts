import { agentsUsedBy, type Declarations, findAgent } from "../agents/declarations.js";
import type { Place } from "../file/place.js";
import type { ToolSpec } from "../schema/agent.js";
import { type Collected, findWorkflow } from "./collect.js";

type Use = { name: string; place: Place };

/** The names of all the agents and workflows that may work for this one. Throws if they form a cycle. */
export function reachOf(start: string, agents: Declarations, collected: Collected): Set<string> {
  const reached = new Set<string>();

  function usesOf(name: string): Use[] {
    const agent = agents.get(name);
    if (!agent) return collected.workflows.get(name)?.tools.flatMap(({ source, place }) => useIn(source, place)) ?? [];
    const tools = (agent.spec.tools ?? []).flatMap((source, index) => useIn(source, agent.placeOf("tools").at(index)));
    return [...tools, ...agentsUsedBy(agent)];
  }

  function useIn(source: ToolSpec, place: Place): Use[] {
    if ("workflow" in source) return [{ name: findWorkflow(collected, source.workflow, place).flow.name, place }];
    return "agent" in source ? [{ name: findAgent(agents, source.agent, place).name, place }] : [];
  }

  function visit(user: string, above: readonly string[]): void {
    const chain = [...above, user];
    for (const { name, place } of usesOf(user)) {
      if (chain.includes(name)) {
        const cycle = [...chain.slice(chain.indexOf(name)), name].join(" → ");
        throw place.error(`These use each other in a cycle: ${cycle}. Remove one link.`);
      }
      if (reached.has(name)) continue;
      reached.add(name);
      visit(name, chain);
    }
  }

  visit(start, []);
  return reached;
}
