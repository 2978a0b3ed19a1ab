import type { Agent } from "../agent/agent.js";
import type { Capability } from "./capability.js";

/** Under this key, a tool holds the agent that it hands its task to. */
export const SUB_AGENT = Symbol.for("nonoka.subAgent");

export function subAgentOf(tool: Capability<never> | undefined): Agent | undefined {
  return tool && (Reflect.get(tool, SUB_AGENT) as Agent | undefined);
}
