import type { Agent, Capability } from "@nonoka/core";
import { type Call, callOf, type Session } from "@nonoka/core/internal";
import { isAgentTool } from "../agents/agent-tool.js";
import { toolsetOf } from "../dispatch/toolset.js";

/**
 * Follows a call's path down to the agent that made it, and that agent's tool as it is today. Undefined if the path
 * runs through an extension, whose tools are known only once it runs.
 */
export function locateTool(
  root: Agent,
  session: Session,
  call: Call,
): { agent: Agent; tool: Capability | undefined } | undefined {
  let agent = root;
  for (const link of call.path.map((id) => callOf(session, id))) {
    const delegate = toolsetOf(agent).byName.get(link.tool);
    if (link.helper !== undefined || !isAgentTool(delegate)) return undefined;
    agent = delegate.agent;
  }
  const tool = toolsetOf(agent).byName.get(call.tool);
  return call.helper !== undefined && !tool ? undefined : { agent, tool };
}
