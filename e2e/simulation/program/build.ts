import {
  type Agent,
  type Capability,
  defineAgent,
  type LoopExtension,
  type Plan,
  type Workflow,
  workflow,
} from "@nonoka/core";
import { askUser } from "@nonoka/extensions";
import { agentTool, parsePlan, workflowTool } from "@nonoka/runtime";
import { z } from "zod";
import type { Process } from "../world/process.js";
import type { World } from "../world/world.js";
import { runBody } from "./body.js";
import {
  type AgentSpec,
  approversOf,
  argumentsFor,
  type ExtensionSpec,
  isSpeaker,
  type Job,
  type Program,
  parseTask,
  QUESTION,
  SPECIALIST,
} from "./program.js";
import { type Input, runWorkflow } from "./run-workflow.js";
import { buildTool } from "./tools.js";
import type { WorkflowSpec } from "./workflow.js";

/** Checking a JSON Schema begins with a dynamic import. That takes real time, which virtual time would outrun. */
const TASK = z.strictObject({ task: z.string() });
const ASK_USER = { ...askUser(), parameters: z.strictObject({ question: z.string() }) } as Capability<Process>;
const INPUT = z.object({ ref: z.string(), cents: z.number().optional(), round: z.number().optional() });

/** What a session can be tied to, by name. It keeps parts of `program`, which must not change afterwards. */
export function buildRoots(program: Program, world: World): Map<string, Agent<Process>> {
  const agents = new Map<string, Agent<Process>>();
  const workflows = new Map<string, Workflow<Input, unknown, Process>>();
  const tools = new Map(program.tools.map((spec) => [spec.name, buildTool(spec, program)]));
  tools.set(QUESTION, ASK_USER);
  const speakers = new Map<string, Agent<Process>>();
  const specialist = program.agents.find(({ name }) => name === SPECIALIST);
  const ruled = program.tools.filter(({ gate }) => gate === "rule" || gate === "pair of roles");
  const rules = ruled.flatMap((spec) =>
    approversOf(spec).map((by) => ({ tool: spec.name, expiresIn: spec.expiresInMs, ...(by && { by }) })),
  );

  function settingsOf(spec: AgentSpec | WorkflowSpec, isRoot: boolean) {
    const ruledHere = isRoot ? ruled.map(({ name }) => name).filter((name) => !specialist?.tools.includes(name)) : [];
    const names = [...new Set([...spec.tools, ...ruledHere])];
    return {
      name: spec.name,
      description: "Does its work.",
      tools: names.map((name) => tools.get(name) as Capability<Process>),
      // Only the root has the rules, which must bind its sub-agents, its children and its specialist too.
      approval: isRoot ? rules : [],
      maxConcurrency: spec.maxConcurrency,
      defaultRetry: { maxRetries: 1, initialDelayMs: 10 },
    };
  }

  function define(spec: AgentSpec): Agent<Process> {
    const other = spec.name === "root" ? SPECIALIST : "root";
    return defineAgent({
      ...settingsOf(spec, spec.name === "root"),
      model: `scripted/${spec.name}`,
      extensions: spec.extensions.map(buildExtension),
      handoffs: specialist && isSpeaker(spec.name) ? () => [speakers.get(other) as Agent<Process>] : undefined,
      maxTurns: spec.maxTurns ?? null,
      maxSteps: null,
      runtimeLimits: spec.compacts ? { maxContextTokens: 2000 + spec.tools.length * 120 } : {},
    });
  }

  for (const spec of program.agents.filter(({ name }) => !isSpeaker(name))) {
    const agent = define(spec);
    agents.set(spec.name, agent);
    tools.set(spec.name, { ...agentTool(agent), parameters: TASK });
  }
  const roots = new Map<string, Agent<Process>>();
  for (const spec of program.workflows) {
    const flow = workflow({
      ...settingsOf(spec, spec.role === "root"),
      input: INPUT,
      run: (w, input) => runWorkflow(spec, { world, program, tools, agents, workflows }, w, input),
    });
    workflows.set(spec.name, flow);
    if (spec.role === "inline") tools.set(spec.name, workflowTool(flow));
    else roots.set(spec.name, flow);
  }
  for (const spec of program.agents) if (isSpeaker(spec.name)) speakers.set(spec.name, define(spec));
  const root = speakers.get("root");
  return root ? roots.set("root", root) : roots;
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
