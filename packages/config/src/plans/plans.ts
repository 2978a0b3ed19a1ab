import { isObject, Plan } from "@nonoka/core";
import { type Declarations, findAgent } from "../agents/declarations.js";
import type { Place } from "../file/place.js";
import { parseText, readText } from "../file/read.js";
import { importValue, withMethod } from "../modules/import-value.js";
import type { Project } from "../project.js";
import { type PlanSpec, planSchema } from "../schema/plan.js";

const PLAN = withMethod<Plan>("a built plan", "toMermaid");

export interface PlanEntry {
  /** The agent whose tools run it: the one that the entry names, or else the file's only one. */
  readonly agent: string | undefined;
  build(): Promise<Plan>;
}

export function declarePlans(project: Project, agents: Declarations): Record<string, PlanEntry> {
  const [only, second] = agents.keys();
  const entries = Object.entries(project.spec.plans).map(([name, spec]): [string, PlanEntry] => {
    const place = project.place.at("plans", name);
    const agent = spec.agent ? findAgent(agents, spec.agent, place.at("agent")).name : second ? undefined : only;
    async function build(): Promise<Plan> {
      place.requireVariables();
      if ("steps" in spec) return toPlan(name, spec, place);
      if ("import" in spec) return importValue(project.modules, spec, PLAN, place);
      const path = place.resolve(spec.file);
      // No variables: a plan file may come from a model, and its arguments are journaled.
      const file = await place.blame(async () => parseText(path, await readText(path), planSchema));
      return toPlan(name, file.value, file.place);
    }
    return [name, { agent, build }];
  });
  return Object.fromEntries(entries);
}

/** Plans name the step at fault, which gives its line. */
function blameStep(error: unknown, steps: readonly unknown[], place: Place): Error {
  const { message } = error as Error;
  const index = steps.findIndex((step) => isObject(step) && message.startsWith(`Step "${step.id}"`));
  return (index < 0 ? place : place.at("steps", index)).error(message);
}

function toPlan(name: string, { objective = name, steps }: PlanSpec, place: Place): Plan {
  try {
    return Plan.fromJSON({ objective, steps });
  } catch (error) {
    throw blameStep(error, steps, place);
  }
}
