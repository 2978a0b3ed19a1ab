import type { Agent, Schedule, Workflow, WorkflowEvent } from "@nonoka/core";
import { isAgent, isEvent, isSchedule, isWorkflow, withBackgroundAgents } from "@nonoka/core/internal";
import { refuse, type ServerOptions } from "./options.js";

/** What a server has been given to run. */
export interface Catalog {
  /** Those that take a prompt. A workflow is never among them. */
  agents: ReadonlyMap<string, Agent>;
  /** Those that staff may start. */
  workflows: ReadonlyMap<string, Workflow>;
  /** All whose sessions it can go on with, which includes the workflows of schedules and of background tools. */
  resumable: ReadonlyMap<string, Agent>;
  events: readonly WorkflowEvent[];
  schedules: readonly Schedule[];
}

/** Checks the lists now, since the worker that would refuse them is not made until the server starts. */
export function catalogOf(options: ServerOptions): Catalog {
  const { agents = [], workflows = [], events = [], schedules = [] } = options;
  if (!(options.agents || options.workflows || options.schedules)) refuse("Give the server agents or workflows.");
  const takesPrompts = (agent: Agent): boolean => isAgent(agent) && !isWorkflow(agent);
  checkList("agents", agents, takesPrompts, "defineAgent(). A workflow goes in workflows");
  checkList("workflows", workflows, isWorkflow, "workflow()");
  checkList("events", events, isEvent, "event()");
  checkList("schedules", schedules, isSchedule, "schedule()");

  const resumable = new Map<string, Agent>();
  for (const each of [...agents, ...workflows, ...schedules.map(({ workflow }) => workflow)]) {
    if ((resumable.get(each.name) ?? each) !== each)
      refuse(`Two agents or workflows are named "${each.name}". Rename one.`);
    resumable.set(each.name, each);
  }
  for (const each of withBackgroundAgents(resumable.values()))
    if (!resumable.has(each.name)) resumable.set(each.name, each);
  return { agents: byName(agents), workflows: byName(workflows), resumable, events, schedules };
}

function checkList<Item extends { name: string }>(
  what: string,
  list: readonly Item[],
  fits: (item: Item) => boolean,
  source: string,
): void {
  if (!Array.isArray(list) || !list.every(fits)) refuse(`${what} must be a list of ${what} from ${source}.`);
  const twin = list.find(({ name }, index) => list.findIndex((other) => other.name === name) < index);
  if (twin) refuse(`Two ${what} are named "${twin.name}". Rename one.`);
}

function byName<Item extends Agent>(list: readonly Item[]): Map<string, Item> {
  return new Map(list.map((item) => [item.name, item]));
}
