import type { Agent } from "../agent/agent.js";
import type { Capability } from "./capability.js";
import { isLive } from "./tool-registry.js";

/** Under this key, a tool holds the agent that it hands its task to. */
export const SUB_AGENT = Symbol.for("nonoka.subAgent");

export function subAgentOf(tool: Capability<never> | undefined): Agent | undefined {
  return tool && (Reflect.get(tool, SUB_AGENT) as Agent | undefined);
}

/** Under this key, a tool holds the agent that it starts in a session of its own. */
export const BACKGROUND_AGENT = Symbol.for("nonoka.backgroundAgent");

/** These agents, and those that their tools start in the background, at any depth. */
export function withBackgroundAgents(agents: Iterable<Agent>): Set<Agent> {
  const found = new Set(agents);
  for (const { tools } of found)
    for (const tool of tools.flatMap((source) => (isLive(source) ? source.list() : source)))
      if (BACKGROUND_AGENT in tool) found.add(tool[BACKGROUND_AGENT] as Agent);
  return found;
}
