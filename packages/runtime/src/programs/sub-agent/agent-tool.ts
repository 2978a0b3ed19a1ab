import { type Agent, type Execution, NonokaError, type Tool, type ToolApproval, tool } from "@nonoka/core";
import { isLive, isWorkflow, SUB_AGENT, toolsOf } from "@nonoka/core/internal";
import { runsAlone } from "../../calls/prepared-call.js";
import { assertKnownOptions } from "../../control/options.js";

export interface AgentToolOptions {
  /** The agent's name by default. */
  name?: string;
  /** The agent's description by default. */
  description?: string;
  needsApproval?: boolean | Pick<ToolApproval, "by" | "reason" | "expiresIn">;
}

const TASK = {
  type: "object",
  properties: { task: { type: "string", description: "The whole task: the agent sees nothing else." } },
  required: ["task"],
  additionalProperties: false,
};

/**
 * Lets one agent hand a task to another, which works in the same session with messages, a model and a turn budget
 * of its own. If all its tools are read-only then so is this, and several can work at once.
 *
 * @example
 * ```ts
 * const researcher = defineAgent({ name: "researcher", description: "Looks things up.", model: "openai/gpt-5-mini" });
 * defineAgent({ name: "lead", model: "openai/gpt-5", tools: [agentTool(researcher)] });
 * ```
 */
export function agentTool<Deps, Data>(
  agent: Agent<Deps, Data>,
  options?: AgentToolOptions,
): Tool<{ task: string }, Data, Deps>;
export function agentTool(agent: Agent, options: AgentToolOptions = {}): Tool {
  if (isWorkflow(agent as unknown))
    throw new NonokaError("invalid_agent", `"${agent.name}" is a workflow. Use workflowTool() for it.`);
  assertKnownOptions("agentTool", options, ["name", "description", "needsApproval"]);
  const declared = tool({
    name: options.name ?? toolNameOf(agent),
    description: options.description ?? agent.description ?? `Hand a task to the ${agent.name} agent.`,
    parameters: TASK,
    execution: executionOf(agent),
    needsApproval: options.needsApproval,
    run() {
      throw new Error(`Sub-agent "${agent.name}" can only be run by a Runner.`);
    },
  });
  return Object.freeze({ ...declared, [SUB_AGENT]: agent });
}

export function toolNameOf({ name }: Pick<Agent, "name">): string {
  return name.replace(/[^\w-]/g, "_").slice(0, 64);
}

/** A sub-agent may do whatever its tools do. */
function executionOf(agent: Agent): Execution {
  // Whom it hands off to may not have been defined yet.
  if (agent.handoffs) return { exclusive: true };
  const tools = [...toolsOf(agent).values()];
  return {
    readOnly: !agent.tools.some(isLive) && tools.every(({ execution }) => execution.readOnly),
    exclusive: tools.some(runsAlone),
  };
}
