import { type Agent, type Execution, type Tool, tool } from "@nonoka/core";
import { isLive, toolsOf } from "@nonoka/core/internal";
import type { Reentrant } from "../dispatch/attempt.js";
import { assertKnownOptions } from "../run/options.js";
import { enterChild } from "./child-run.js";

export interface AgentToolOptions {
  /** The agent's name by default. */
  name?: string;
  /** The agent's description by default. */
  description?: string;
  needsApproval?: boolean;
}

export interface AgentTool extends Reentrant {
  readonly agent: Agent;
}

/**
 * Lets one agent hand a task to another, which works in the same session with messages, a model and a turn budget
 * of its own. If all its tools are read-only then so is this, and several can work at once.
 */
export function agentTool<Deps, Data>(
  agent: Agent<Deps, Data>,
  options?: AgentToolOptions,
): Tool<{ task: string }, Data, Deps>;
export function agentTool(agent: Agent, options: AgentToolOptions = {}): Tool {
  assertKnownOptions("agentTool", options, ["name", "description", "needsApproval"]);
  const declared = tool({
    name: options.name ?? agent.name.replace(/[^\w-]/g, "_").slice(0, 64),
    description: options.description ?? agent.description ?? `Hand a task to the ${agent.name} agent.`,
    parameters: {
      type: "object",
      properties: { task: { type: "string", description: "The whole task: the agent sees nothing else." } },
      required: ["task"],
      additionalProperties: false,
    },
    execution: executionOf(agent),
    needsApproval: options.needsApproval,
    run() {
      throw new Error(`Sub-agent "${agent.name}" can only be run by a Runner.`);
    },
  });
  const delegate: AgentTool = {
    ...declared,
    agent,
    enter: (scope, call, args) => enterChild(scope, call, agent, (args as { task: string }).task),
  };
  return Object.freeze(delegate);
}

export function isAgentTool(capability: object | undefined): capability is AgentTool {
  return capability !== undefined && "enter" in capability && "agent" in capability;
}

/** A sub-agent may do whatever its tools do. */
function executionOf(agent: Agent): Execution {
  const flags = [...toolsOf(agent).values()].map(({ execution }) => execution);
  return {
    readOnly: !agent.tools.some(isLive) && flags.every(({ readOnly }) => readOnly),
    exclusive: flags.some(({ exclusive, mutatesWorkspace }) => exclusive || mutatesWorkspace),
  };
}
