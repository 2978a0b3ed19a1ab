import {
  type Agent,
  type Capability,
  type JsonObject,
  NonokaError,
  Plan,
  type PlanStep,
  type ToolSource,
} from "@nonoka/core";
import { findDroppedKeys, subAgentOf, toolsOf } from "@nonoka/core/internal";
import { describeDropped } from "../../calls/validation.js";
import type { RunRequest } from "../contract/program.js";

/**
 * Checks a plan that a model or a file gave, as a value or as JSON text, against the tools that may run it.
 *
 * @example
 * ```ts
 * const json = { objective: "Greet", steps: [{ id: "mail", tool: "send_email", args: { text: "Hello." } }] };
 * await runner.runPlan(agent, parsePlan(json, agent.tools));
 * ```
 */
export function parsePlan(json: unknown, tools: readonly ToolSource<never>[]): Plan {
  const plan = Plan.fromJSON(json);
  assertStepsFit(plan, tools);
  return plan;
}

export function planRequest(agent: Agent, plan: Plan, metadata: JsonObject | undefined): RunRequest {
  if (typeof plan?.toJSON !== "function")
    throw new NonokaError("invalid_plan", "runPlan takes a Plan. Call build() on a builder, or parsePlan() on JSON.");
  assertStepsFit(plan, agent.tools);
  return { paradigm: "plan", plan: plan.toJSON(), metadata: metadata && JSON.parse(JSON.stringify(metadata)) };
}

/** Before any step runs, so that a mistake in the last does not leave the first ones done. */
function assertStepsFit(plan: Plan, tools: readonly ToolSource<never>[]): void {
  const known = toolsOf({ name: plan.objective, tools }) as Map<string, Capability>;
  for (const step of plan.steps) {
    const tool = known.get(step.tool);
    // A stored plan has only names, so a process that resumes it must find each tool on the agent.
    const fault = tool
      ? findStepFault(step, tool)
      : `uses "${step.tool}", which is not among the agent's tools: ${[...known.keys()].join(", ") || "none"}`;
    if (fault) throw new NonokaError("invalid_plan", `Step "${step.id}" ${fault}.`);
  }
}

function findStepFault({ args, timeoutMs }: PlanStep, tool: Capability): string | undefined {
  if (timeoutMs !== undefined && subAgentOf(tool))
    return "is a sub-agent, which takes no timeoutMs. Give that agent a wallTimeoutMs";
  if (!tool.parameters || tool.execution.readOnly) return undefined;
  const fault = describeDropped(
    tool,
    findDroppedKeys(tool.parameters, args, { isOpaque: (value) => "$step" in value }),
  );
  return fault && `has arguments that ${tool.name} does not accept: ${fault}`;
}
