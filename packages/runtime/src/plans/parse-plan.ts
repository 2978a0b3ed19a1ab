import { type Agent, NonokaError, Plan, type ToolSource } from "@nonoka/core";
import { toolsOf } from "@nonoka/core/internal";
import { isAgentTool } from "../agents/agent-tool.js";
import type { Task } from "../lifecycle/start.js";

/** Checks a plan that a model or a file gave, as a value or as JSON text, against the tools that may run it. */
export function parsePlan(json: unknown, tools: readonly ToolSource<never>[]): Plan {
  const plan = Plan.fromJSON(json);
  assertToolsKnown(plan, tools);
  return plan;
}

export function planTask(agent: Agent, plan: Plan): Task {
  if (typeof plan?.toJSON !== "function")
    throw new NonokaError("invalid_plan", "runPlan takes a Plan. Call build() on a builder, or parsePlan() on JSON.");
  assertToolsKnown(plan, agent.tools);
  return { paradigm: "plan", plan: plan.toJSON() };
}

/** A stored plan has only names, so a process that resumes it must find each tool on the agent. */
function assertToolsKnown(plan: Plan, tools: readonly ToolSource<never>[]): void {
  const known = toolsOf({ name: plan.objective, tools });
  const timed = plan.steps.find(({ tool, timeoutMs }) => timeoutMs !== undefined && isAgentTool(known.get(tool)));
  if (timed)
    throw new NonokaError(
      "invalid_plan",
      `Step "${timed.id}" is a sub-agent, which takes no timeoutMs. Give that agent a wallTimeoutMs.`,
    );
  const step = plan.steps.find(({ tool }) => !known.has(tool));
  if (!step) return;
  const names = [...known.keys()].join(", ") || "none";
  throw new NonokaError(
    "invalid_plan",
    `Step "${step.id}" uses "${step.tool}", which is not among the agent's tools: ${names}.`,
  );
}
