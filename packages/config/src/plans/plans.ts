import { basename, resolve } from "node:path";
import { type Agent, Plan } from "@nonoka/core";
import { messageOf, toolsOf } from "@nonoka/core/internal";
import { type Declarations, findAgent } from "../agents/declarations.js";
import { suggestTool } from "../agents/rule-checks.js";
import { asInvalidConfig, type Place } from "../file/place.js";
import { parseText, readText } from "../file/read.js";
import { importValue, withMethod } from "../modules/import-value.js";
import type { Project } from "../project.js";
import { type PlanSpec, planSchema } from "../schema/plan.js";

const PLAN = withMethod<Plan>("a built plan", "toMermaid");

export interface PlanEntry {
  /** The agent whose tools run it: the one that the entry names, or else the file's only one. */
  readonly agent: string | undefined;
  /** Given agents, it also makes sure that they have each step's tool. */
  build(agents?: readonly Agent[]): Promise<Plan>;
}

/** A plan, and where its steps are written. */
type Placed = { plan: Plan; place: Place };

export function declarePlans(project: Project, agents: Declarations): Record<string, PlanEntry> {
  const [only, second] = agents.keys();
  const entries = Object.entries(project.spec.plans).map(([name, spec]): [string, PlanEntry] => {
    const place = project.place.at("plans", name);
    const agent = spec.agent ? findAgent(agents, spec.agent, place.at("agent")).name : second ? undefined : only;
    async function load(): Promise<Placed> {
      place.requireVariables();
      if ("steps" in spec) return toPlan(name, spec, place);
      if ("import" in spec) return { plan: await importValue(project.modules, spec, PLAN, place), place };
      return place.blame(() => readPlan(name, place.resolve(spec.file)));
    }
    return [name, { agent, build: async (users) => runnableBy(users, await load()) }];
  });
  return Object.fromEntries(entries);
}

/**
 * Reads a plan file, YAML or JSON, as one under `plans` is read. Given agents, they must have each step's tool.
 *
 * @example
 * ```ts
 * import { loadConfig, loadPlan } from "@nonoka/config";
 *
 * const config = await loadConfig();
 * const agent = await config.agents.release?.build({ offline: true });
 * const runner = await config.runner.build();
 * if (agent) await runner.runPlan(agent, await loadPlan("plans/nightly.yaml", [agent]));
 * await config.close();
 * ```
 */
export async function loadPlan(path: string, agents?: readonly Agent[]): Promise<Plan> {
  const placed = await readPlan(basename(path), resolve(path)).catch((error) => {
    throw asInvalidConfig(error);
  });
  return runnableBy(agents, placed);
}

/** No variables: a plan file may come from a model, and its arguments are journaled. */
async function readPlan(name: string, path: string): Promise<Placed> {
  const { value, place } = parseText(path, await readText(path), planSchema);
  return toPlan(name, value, place);
}

function toPlan(name: string, { objective = name, steps }: PlanSpec, place: Place): Placed {
  try {
    return { plan: Plan.fromJSON({ objective, steps }), place };
  } catch (error) {
    // Plans name the step at fault, which gives its line. Of two with one id, that is the later.
    const message = messageOf(error);
    const index = steps.findLastIndex(({ id }) => message.startsWith(`Step "${id}"`));
    throw (index < 0 ? place : place.at("steps", index)).error(message);
  }
}

function runnableBy(agents: readonly Agent[] | undefined, { plan, place }: Placed): Plan {
  if (!agents) return plan;
  const tools = new Map(agents.flatMap((agent) => [...toolsOf(agent)]));
  for (const [index, { id, tool }] of plan.steps.entries()) {
    if (tools.has(tool)) continue;
    const fix = suggestTool(tool, [...tools.values()]);
    throw place.at("steps", index).error(`Step "${id}" uses "${tool}", which its agent lacks. ${fix}`);
  }
  return plan;
}
