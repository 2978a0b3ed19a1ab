import { assertNoCycle, type Link, waysFrom } from "../agents/cycles.js";
import { agentLinks, type Declarations, findAgent } from "../agents/declarations.js";
import type { Place } from "../file/place.js";
import type { ToolSpec } from "../schema/agent.js";
import { type Collected, findWorkflow } from "./collect.js";

/** The names of all the other agents and workflows that may work for this one. Throws if they form a cycle. */
export function reachOf(start: string, agents: Declarations, collected: Collected): Set<string> {
  function linksOf(name: string): Link[] {
    const agent = agents.get(name);
    if (!agent)
      return collected.workflows.get(name)?.tools.flatMap(({ source, place }) => linksIn(source, place)) ?? [];
    const tools = (agent.spec.tools ?? []).flatMap((source, index) =>
      linksIn(source, agent.placeOf("tools").at(index)),
    );
    return [...tools, ...agentLinks(agent)];
  }

  function linksIn(source: ToolSpec, place: Place): Link[] {
    if ("workflow" in source) return [{ name: findWorkflow(collected, source.workflow, place).flow.name, place }];
    return "agent" in source ? [{ name: findAgent(agents, source.agent, place).name, place }] : [];
  }

  const reached = new Set(waysFrom(start, linksOf).keys());
  assertNoCycle(reached, linksOf, "These");
  reached.delete(start);
  return reached;
}
