import type { Agent } from "../agent/agent.js";
import { teamOf } from "../agent/handoffs.js";
import type { Capability } from "./capability.js";
import { isLive } from "./tool-registry.js";

/** Under this key, a tool holds the agent that it hands its task to. */
export const SUB_AGENT = Symbol.for("nonoka.subAgent");

export function subAgentOf(tool: Capability<never> | undefined): Agent | undefined {
  return tool && (Reflect.get(tool, SUB_AGENT) as Agent | undefined);
}

/** Under this key, a tool holds the agent that it starts in a session of its own. */
export const BACKGROUND_AGENT = Symbol.for("nonoka.backgroundAgent");

/** These agents, and those that they start in the background, themselves or through others, at any depth. */
export function withBackgroundAgents(agents: Iterable<Agent>): Set<Agent> {
  const found = new Set(agents);
  const reached = new Set(found);
  for (const agent of reached) {
    for (const member of teamOf(agent).values()) reached.add(member);
    for (const tool of agent.tools.flatMap((source) => (isLive(source) ? source.list() : source))) {
      const started = Reflect.get(tool, BACKGROUND_AGENT) as Agent | undefined;
      const next = started ?? subAgentOf(tool);
      if (started) found.add(started);
      if (next) reached.add(next);
    }
  }
  return found;
}
