import { type Agent, type Capability, defineAgent, type LoopExtension, type Plan } from "@nonoka/core";
import { agentTool, parsePlan } from "@nonoka/runtime";
import { z } from "zod";
import type { Process } from "../world/process.js";
import { runBody } from "./body.js";
import {
  type AgentSpec,
  approversOf,
  argumentsFor,
  type ExtensionSpec,
  type Job,
  type Program,
  parseTask,
} from "./program.js";
import { buildTool } from "./tools.js";

/** Checking a JSON Schema begins with a dynamic import. That takes real time, which virtual time would outrun. */
const TASK = z.strictObject({ task: z.string() });

/** The root agent. It keeps parts of `program`, which must not change afterwards. */
export function buildAgent(program: Program): Agent<Process> {
  const tools = new Map(program.tools.map((spec) => [spec.name, buildTool(spec, program)]));
  const ruled = program.tools.filter(({ gate }) => gate === "rule" || gate === "pair of roles");
  const rules = ruled.flatMap((spec) => approversOf(spec).map((by) => ({ tool: spec.name, ...(by && { by }) })));

  function define(spec: AgentSpec): Agent<Process> {
    const names = spec.name === "root" ? [...new Set([...spec.tools, ...ruled.map(({ name }) => name)])] : spec.tools;
    return defineAgent({
      name: spec.name,
      description: "Does its work.",
      model: `scripted/${spec.name}`,
      tools: names.map((name) => tools.get(name) as Capability<Process>),
      extensions: spec.extensions.map(buildExtension),
      // Only the root has the rules, which must bind its sub-agents too.
      approval: spec.name === "root" ? rules : [],
      maxConcurrency: spec.maxConcurrency,
      maxTurns: null,
      maxSteps: null,
      defaultRetry: { maxRetries: 1, initialDelayMs: 10 },
      runtimeLimits: spec.compacts ? { maxContextTokens: 2000 + spec.tools.length * 120 } : {},
    });
  }

  for (const spec of program.agents.slice(0, -1))
    tools.set(spec.name, { ...agentTool(define(spec)), parameters: TASK });
  return define(program.agents.at(-1) as AgentSpec);
}

export function buildPlan(job: Extract<Job, { steps: unknown }>, objective: string, agent: Agent<Process>): Plan {
  const steps = job.steps.map((step) => ({ ...step, args: argumentsFor(step.tool, `${job.name}/${step.id}`) }));
  return parsePlan({ objective, steps }, agent.tools);
}

function buildExtension({ name, point, body }: ExtensionSpec): LoopExtension<Process> {
  const isAfterRun = point === "afterRun" || point === "compensation";
  const callback: LoopExtension<Process>["afterRun"] = async (ctx) => {
    if (isAfterRun && Boolean(ctx.termination) !== (point === "compensation")) return;
    ctx.deps.world.tally.count("program", `extension calls at ${point}`);
    // The name is left out, so that the calls are the same ones after a rename.
    await runBody(body, `${parseTask(ctx.task).request}/${point}${isAfterRun ? "" : ctx.turn}`, ctx);
  };
  return { name, [isAfterRun ? "afterRun" : point]: callback };
}
