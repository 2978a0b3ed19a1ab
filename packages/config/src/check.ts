import { handoffsOf, messageOf, toolsOf } from "@nonoka/core/internal";
import type { Agents } from "./agents/agents.js";
import { warnOfUnsentSettings } from "./agents/model-settings.js";
import type { Config } from "./config.js";
import type { McpServers } from "./mcp/mcp-servers.js";
import type { Project } from "./project.js";
import type { Providers } from "./providers/providers.js";
import { checkStores } from "./runner/check-stores.js";

export interface AgentReport {
  name: string;
  models: string[];
  tools: string[];
  skills: string[];
  /** The agents that it may hand a conversation to. */
  handoffs: string[];
}

export interface CheckReport {
  agents: AgentReport[];
  /** What works but may hurt, and mistakes in parts that no agent uses. */
  warnings: string[];
}

export interface Parts {
  project: Project;
  agents: Agents;
  providers: Providers;
  mcp: McpServers;
}

/** Builds everything that the file names. It calls no model. */
export async function checkEverything(config: Config, parts: Parts): Promise<AgentReport[]> {
  const { project, agents } = parts;
  const workflows = Object.values(await config.workflows());
  if (agents.declarations.size === 0 && workflows.length === 0)
    project.warn(project.place.error(`There is no "agent" and no "agents".`).message);
  const built = await Promise.all([...agents.declarations.keys()].map((name) => agents.build(name, false)));
  for (const { spec, place } of agents.declarations.values()) {
    if (spec.model?.length || Object.keys(config.plans).length > 0) continue;
    project.warn(place.error(`With no "model", this agent can only run plans.`).message);
  }
  await Promise.all(workflows.map((entry) => entry.build()));
  await config.schedules();
  warnOfUnsentSettings(project, agents.declarations);
  await checkServers(parts);
  await checkProviders(parts);
  for (const plan of Object.values(config.plans))
    await plan.build(built.filter(({ name }) => (plan.agent ?? name) === name));
  await config.deps();
  await checkStores(config, project);
  return Promise.all(
    built.map(async (agent) => ({
      name: agent.name,
      models: [...agent.models],
      tools: [...toolsOf(agent).keys()],
      skills: (await agents.defined(agent.name)).skills.map(({ name }) => name),
      handoffs: handoffsOf(agent).map(({ name }) => name),
    })),
  );
}

async function checkServers({ project, agents, mcp }: Parts): Promise<void> {
  const used = [...[...agents.declarations.values()].map(({ spec }) => spec), ...project.spec.workflows].flatMap(
    ({ tools = [] }) => tools,
  );
  const enabled = [...(await mcp.declared())].filter(([, { problem }]) => problem?.kind !== "disabled");
  const checks = enabled.map(async ([name, { place }]) => {
    const server = await mcp.start(name, place).catch((error) => project.warn(messageOf(error)));
    const error = server?.status().error;
    if (error && used.some((source) => "mcp" in source && source.mcp === name)) throw place.error(error);
  });
  await Promise.all(checks);
}

/** Those that agents use have passed already, so whatever fails here is unused. */
async function checkProviders({ project, providers }: Parts): Promise<void> {
  for (const name of Object.keys(project.spec.providers)) {
    await providers.verify(name, project.place).catch((error) => project.warn(messageOf(error)));
  }
}
