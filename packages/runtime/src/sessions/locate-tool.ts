import type { Agent, Capability } from "@nonoka/core";
import { type Call, callOf, isFromBody, type Session, subAgentOf, type Thread } from "@nonoka/core/internal";
import { toolsetOf } from "../calls/toolset.js";
import { actingAgent } from "../handoffs/acting-agent.js";

/**
 * Follows a call's path down to the agent that made it, and that agent's tool as it is today. Undefined if the path
 * runs through a callback or a tool, whose tools are known only once it runs.
 */
export function locateTool(
  root: Agent,
  session: Session,
  call: Call,
): { agent: Agent; tool: Capability | undefined } | undefined {
  let agent = actingAgent(root, session.root);
  for (const link of call.path.map((id) => callOf(session, id))) {
    const child = subAgentOf(toolsetOf(agent).byName.get(link.tool));
    if (link.origin.type === "code" || !child) return undefined;
    agent = actingAgent(child, session.children[link.id] as Thread);
  }
  // A workflow may call another tool of the same name.
  if (isFromBody(call.origin)) return undefined;
  const tool = toolsetOf(agent).byName.get(call.tool);
  return call.origin.type === "code" && !tool ? undefined : { agent, tool };
}
