import { type Agent, type Execution, type Tool, type ToolApproval, tool } from "@nonoka/core";
import { isLive, SUB_AGENT, toolsOf } from "@nonoka/core/internal";
import { runsAlone } from "../../calls/prepared-call.js";
import { assertKnownOptions } from "../../control/options.js";

export interface AgentToolOptions {
  /** The agent's name by default. */
  name?: string;
  /** The agent's description by default. */
  description?: string;
  needsApproval?: boolean | Pick<ToolApproval, "by" | "reason">;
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
  return Object.freeze({ ...declared, [SUB_AGENT]: agent });
}

/** A sub-agent may do whatever its tools do. */
function executionOf(agent: Agent): Execution {
  const tools = [...toolsOf(agent).values()];
  return {
    readOnly: !agent.tools.some(isLive) && tools.every(({ execution }) => execution.readOnly),
    exclusive: tools.some(runsAlone),
  };
}
