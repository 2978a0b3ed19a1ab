import { type Agent, externalTool, type PendingCall } from "@nonoka/core";
import { handoffsOf, teamOf, toolsOf } from "@nonoka/core/internal";
import type { Chat } from "./messages.js";

type HostTools = NonNullable<Chat["tools"]>;

/** A copy of the agent, and of all that it can hand off to: the host's tools are the conversation's, whoever has it. */
export function withHostTools(entry: Agent, tools: HostTools = []): Agent {
  const copies = new Map<string, Agent>();
  for (const [name, member] of teamOf(entry)) {
    const handoffs = (): Agent[] => handoffsOf(member).map((next) => copies.get(next.name) as Agent);
    copies.set(name, { ...equip(member, tools), ...(member.handoffs && { handoffs }) });
  }
  return copies.get(entry.name) as Agent;
}

/** Whether the config lacks the tool that a call waits for. A sub-agent never has the host's. */
export function isHostCall(entry: Agent, { agent, tool, path }: PendingCall): boolean {
  const caller = teamOf(entry).get(agent) ?? entry;
  const isHandoff = caller.handoffs !== undefined && tool.startsWith("transfer_to_");
  return path.length === 0 && !isHandoff && !toolsOf(caller).has(tool);
}

/** Where the config declares the same external tool, its declaration stands. Either side may demand approval. */
function equip(agent: Agent, tools: HostTools): Agent {
  const own = toolsOf(agent);
  const added = tools.filter(({ name }) => !own.get(name)?.external).map((declared) => externalTool(declared));
  const guarded = tools.filter(({ name, needsApproval }) => needsApproval && own.has(name));
  const rules = guarded.map(({ name, needsApproval }) => ({
    tool: name,
    ...(needsApproval !== true && needsApproval),
  }));
  const approval = [...agent.approval, ...rules];
  return { ...agent, tools: [...agent.tools, ...added], approval };
}
