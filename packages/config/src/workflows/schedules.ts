import { type Schedule, schedule, type Workflow } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import type { Place } from "../file/place.js";
import type { Project } from "../project.js";
import type { Collected } from "./collect.js";

/** The key that a refusal is about, which gives its line. */
const KEYS: readonly (readonly [RegExp, string])[] = [
  [/^its input/, "input"],
  [/is not a cron line/, "cron"],
  [/is not a time zone/, "timezone"],
];

/** The schedules that modules export, and then those that the file writes out. */
export async function buildSchedules(
  { spec, place }: Project,
  { schedules: exported }: Collected,
  workflowNamed: (name: string, place: Place) => Promise<Workflow>,
): Promise<Schedule[]> {
  const all: Schedule[] = [];
  for (const each of exported.values())
    all.push(Object.freeze({ ...each, workflow: await workflowNamed(each.workflow.name, place.at("workflows")) }));
  for (const [name, settings] of Object.entries(spec.schedules)) {
    const at = place.at("schedules", name);
    at.requireVariables();
    if (exported.has(name)) throw at.error(`A module under "workflows" exports a schedule of this name. Rename one.`);
    const workflow = await workflowNamed(settings.workflow, at.at("workflow"));
    try {
      all.push(schedule({ ...settings, name, workflow }));
    } catch (error) {
      const problem = messageOf(error).replace(`Schedule "${name}": `, "");
      const key = KEYS.find(([pattern]) => pattern.test(problem))?.[1];
      throw (key ? at.at(key) : at).error(problem.replace(/^its input/, "It"));
    }
  }
  return all;
}
