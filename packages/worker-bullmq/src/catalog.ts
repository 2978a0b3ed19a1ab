import { type Agent, NonokaError } from "@nonoka/core";
import { isWorkflow, withBackgroundAgents } from "@nonoka/core/internal";
import type { WorkOptions } from "@nonoka/runtime";
import { refuse } from "./checks.js";
import type { RequestJob } from "./jobs.js";

/** All that a worker can run, by name. That includes the workflows of schedules and of background tools. */
export function catalogOf({ agents = [], workflows = [], schedules = [] }: WorkOptions): Map<string, Agent> {
  const listed = [...agents, ...workflows, ...schedules.map(({ workflow }) => workflow)];
  // One that is listed comes last, and so takes the name.
  return new Map([...withBackgroundAgents(listed), ...listed].map((each) => [each.name, each]));
}

export function agentOfJob(catalog: ReadonlyMap<string, Agent>, job: RequestJob): Agent {
  const agent = catalog.get(job.agent);
  if (!agent) {
    const names = [...catalog.keys()].join(", ") || "none";
    throw new NonokaError("agent_not_found", `This worker has no agent "${job.agent}". It has: ${names}.`);
  }
  if (job.type === "resume" || "workflow" in job === isWorkflow(agent)) return agent;
  const [what, method] = "workflow" in job ? ["an agent", "start"] : ["a workflow", "startWorkflow"];
  return refuse(`"${job.agent}" is ${what}. Queue it with queue.${method}.`);
}
