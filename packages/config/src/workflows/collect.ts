import type { Schedule, Workflow, WorkflowEvent } from "@nonoka/core";
import { isEvent, isSchedule, isWorkflow } from "@nonoka/core/internal";
import type { Declarations } from "../agents/declarations.js";
import type { Place } from "../file/place.js";
import { suggest } from "../file/suggest.js";
import { importValue, kind, splitReference } from "../modules/import-value.js";
import type { Modules } from "../modules/modules.js";
import type { Project } from "../project.js";
import type { ToolSpec } from "../schema/agent.js";
import type { Imported } from "../schema/values.js";

type Exported = Workflow | WorkflowEvent | Schedule;

/** A workflow as its module exports it, and the tools that the file adds to it. */
export interface DeclaredWorkflow {
  readonly flow: Workflow;
  readonly place: Place;
  readonly tools: { source: ToolSpec; place: Place }[];
}

/** What the modules under `workflows` export, by name. */
export interface Collected {
  readonly workflows: Map<string, DeclaredWorkflow>;
  readonly events: Map<string, WorkflowEvent>;
  readonly schedules: Map<string, Schedule>;
}

const EXPORTED = kind<Exported | Exported[]>("a workflow, an event, a schedule or a list of those", (value) =>
  [value].flat().every(isExported),
);

export async function collect({ spec, place, modules }: Project, agents: Declarations): Promise<Collected> {
  const { workflows, events, schedules }: Collected = { workflows: new Map(), events: new Map(), schedules: new Map() };
  for (const [index, { tools = [], ...reference }] of spec.workflows.entries()) {
    const at = place.at("workflows", index);
    const values = await exportsOf(modules, reference, at);
    for (const event of values.filter(isEvent)) keep(events, event, "events", at);
    for (const schedule of values.filter(isSchedule)) keep(schedules, schedule, "schedules", at);

    const flows = new Set([...values.filter(isWorkflow), ...values.filter(isSchedule).map(({ workflow }) => workflow)]);
    if (flows.size === 0 && tools.length > 0)
      throw at.at("tools").error(`${reference.import} has no workflow to give these tools to.`);
    for (const flow of flows) {
      if (agents.has(flow.name))
        throw at.error(
          `An agent and a workflow are both named "${flow.name}". Sessions are tied to names, so rename one.`,
        );
      const declared = workflows.get(flow.name) ?? { flow, place: at, tools: [] };
      if (declared.flow !== flow) throw at.error(`Two workflows are named "${flow.name}". Rename one.`);
      declared.tools.push(...tools.map((source, position) => ({ source, place: at.at("tools", position) })));
      workflows.set(flow.name, declared);
    }
  }
  return { workflows, events, schedules };
}

export function findWorkflow({ workflows }: Collected, name: string, place: Place): DeclaredWorkflow {
  place.requireVariables();
  const found = workflows.get(name);
  if (found) return found;
  const fix =
    workflows.size > 0 ? suggest(name, [...workflows.keys()], "Workflows") : `List its module under "workflows".`;
  throw place.error(`There is no workflow "${name}". ${fix}`);
}

async function exportsOf(modules: Modules, reference: Imported, place: Place): Promise<Exported[]> {
  place.requireVariables();
  const { specifier, name } = splitReference(reference.import);
  if (name || reference.options) return [await importValue(modules, reference, EXPORTED, place)].flat();
  const values = Object.values(await modules.load(specifier, place))
    .flat()
    .filter(isExported);
  if (values.length > 0) return values;
  throw place.error(
    `${specifier} exports no workflows, events or schedules. Export one made by workflow(), or name an export: "${specifier}:NAME".`,
  );
}

function isExported(value: unknown): value is Exported {
  return isWorkflow(value) || isEvent(value) || isSchedule(value);
}

function keep<T extends { name: string }>(byName: Map<string, T>, value: T, plural: string, place: Place): void {
  if ((byName.get(value.name) ?? value) !== value)
    throw place.error(`Two ${plural} are named "${value.name}". Rename one, or define it once and import it.`);
  byName.set(value.name, value);
}
