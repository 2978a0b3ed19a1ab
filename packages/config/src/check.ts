import { handoffsOf, messageOf, toolsOf } from "@nonoka/core/internal";
import type { Agents } from "./agents/agents.js";
import { warnOfUnsentSettings } from "./agents/model-settings.js";
import type { Config } from "./config.js";
import type { McpServers } from "./mcp/mcp-servers.js";
import { need } from "./modules/packages.js";
import type { Project } from "./project.js";
import type { Providers } from "./providers/providers.js";
import { isInMemory } from "./runner/stores.js";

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

async function checkStores(config: Config, { spec, place, warn }: Project): Promise<void> {
  const { checkpoint, memory } = spec.runner;
  const at = place.at("runner", "checkpoint");
  const runner = await config.runner.build();
  try {
    await at.blame(() => runner.listSessions({ limit: 1 }));
    if (memory && "url" in memory)
      await place.at("runner", "memory").blame(() => runner.memory?.list("-", { limit: 1 }));
  } finally {
    await runner.close();
  }
  if (isInMemory(checkpoint))
    warn(at.error("Sessions are lost when the process ends. Use sqlite to keep them.").message);

  place.at("queue").requireVariables();
  // The store has checked its primaries. This adds a cluster's replicas, and a queue's own server.
  const servers = new Map([[spec.queue, place.at("queue")]]);
  if ("url" in checkpoint && checkpoint.assumeDurable) servers.delete(checkpoint.url);
  else if ("url" in checkpoint) servers.set(checkpoint.url, at);
  for (const [url, namedAt] of servers) {
    if (!url) continue;
    const { checkRedis } = await need("@nonoka/store-redis", namedAt);
    for (const finding of await namedAt.blame(() => checkRedis({ url }))) warn(finding);
  }
}
