import {
  type Agent,
  type JsonObject,
  type ModelCatalog,
  NonokaError,
  type Schedule,
  type Workflow,
  type WorkflowEvent,
} from "@nonoka/core";
import { isObject } from "@nonoka/core/internal";
import type { Runner, RunnerOptions } from "@nonoka/runtime";
import { Agents } from "./agents/agents.js";
import { type CheckReport, checkEverything } from "./check.js";
import { findConfig } from "./file/find.js";
import { asInvalidConfig, type Place } from "./file/place.js";
import { parseText, readText } from "./file/read.js";
import type { Environment } from "./file/variables.js";
import type { McpLogin } from "./mcp/mcp-login.js";
import { McpServers } from "./mcp/mcp-servers.js";
import { importValue, kind } from "./modules/import-value.js";
import { Modules } from "./modules/modules.js";
import { Once } from "./once.js";
import { declarePlans, type PlanEntry } from "./plans/plans.js";
import type { Project } from "./project.js";
import { Providers } from "./providers/providers.js";
import { buildRunner } from "./runner/build-runner.js";
import { type PostgresSchema, postgresSchemas } from "./runner/postgres-schemas.js";
import { createCatalog } from "./runner/prices.js";
import { type QueueEntry, queueOf } from "./runner/servers.js";
import { type FileSpec, fileSchema } from "./schema/file.js";
import { buildSchedules } from "./workflows/schedules.js";

export interface LoadOptions {
  /** What the file's variables stand for. `process.env` by default. */
  env?: Environment | undefined;
  /** Told once of each problem that stops nothing, such as an MCP server that is down. Else it is a process warning. */
  onWarning?: ((message: string) => void) | undefined;
  /** The command that errors name when an MCP server needs a login. `nonoka mcp login NAME` by default. */
  mcpLoginCommand?: ((server: string) => string) | undefined;
}

export interface AgentEntry {
  /** Gives the same agent each time. With `offline`, its providers are not loaded and need no key. */
  build(options?: { offline?: boolean }): Promise<Agent>;
}

export interface WorkflowEntry {
  /** Gives the same workflow each time. With `offline`, the agents among its tools need no key. */
  build(options?: { offline?: boolean }): Promise<Workflow>;
}

/** A loaded file. Nothing is imported, opened or started until it is built. Mistakes throw `invalid_config`. */
export interface Config {
  /** Absolute. */
  readonly path: string;
  readonly agents: Readonly<Record<string, AgentEntry>>;
  readonly plans: Readonly<Record<string, PlanEntry>>;
  /** By name. Only their modules know the names, so this imports those. */
  workflows(): Promise<Readonly<Record<string, WorkflowEntry>>>;
  /** The events that the modules under `workflows` export. */
  events(): Promise<WorkflowEvent[]>;
  /** Those that the modules export and those under `schedules`, with their workflows built. */
  schedules(options?: { offline?: boolean }): Promise<Schedule[]>;
  readonly runner: {
    /** A new Runner, which needs no API key. Hooks, middleware and providers in `overrides` join the file's. */
    build(overrides?: Partial<RunnerOptions>): Promise<Runner>;
  };
  /** The `queue`, or else the checkpoint if it is Redis or Postgres. */
  readonly queue: QueueEntry | undefined;
  /** Where the stores and the queue keep tables in Postgres. It connects to nothing. */
  postgresSchemas(): PostgresSchema[];
  /** What to pass to runs as `deps`. A factory is called once. */
  deps(): Promise<unknown>;
  /** The login of one of the file's MCP servers. */
  mcpLogin(server: string): Promise<McpLogin>;
  /** The prices that its Runners count costs by. */
  prices(): Promise<ModelCatalog>;
  /** A provider's `extra_body`. Undefined if it is imported, since the file then does not say what it sends. */
  extraBody(provider: string): JsonObject | undefined;
  /** The text without the keys and header values of the providers in use, or anything else that looks like a key. */
  redact(text: string): string;
  /** Builds everything, starts the MCP servers, opens the store and verifies keys and prices. It calls no model. */
  check(): Promise<CheckReport>;
  /** Agents get edited tools at their next turn. A broken edit throws and changes nothing. Cheap if there is none. */
  reload(): Promise<void>;
  /** Closes the Runners that it built, the MCP servers, and `deps` if they have a `close()`. */
  close(): Promise<void>;
}

const DEPS = kind<unknown>("the deps, not a function", (value) => value !== undefined && typeof value !== "function");

const projects = new WeakMap<Config, Project>();

/** For the package's other entry, whose files share the config's modules. */
export function projectOf(config: Config): Project {
  const project = projects.get(config);
  if (project) return project;
  throw new NonokaError("invalid_argument", "This needs a config from loadConfig().");
}

/**
 * Reads nonoka.yaml, .yml or .json. With no path, it searches upward from the working directory.
 *
 * @example
 * ```ts
 * import { loadConfig } from "@nonoka/config";
 *
 * const config = await loadConfig("nonoka.yaml");
 * const agent = await config.agents.support?.build();
 * const runner = await config.runner.build();
 * if (agent) await runner.runReact(agent, "Refund order 7", { deps: await config.deps() });
 * await config.close();
 * ```
 */
export async function loadConfig(path?: string, options: LoadOptions = {}): Promise<Config> {
  const { env = process.env, onWarning = (message) => process.emitWarning(message, "NonokaWarning") } = options;
  try {
    const file = findConfig(path);
    const { value, place } = parseText(file, await readText(file), fileSchema, env);
    return openConfig(file, value, place, env, onWarning, options.mcpLoginCommand);
  } catch (error) {
    throw asInvalidConfig(error);
  }
}

function openConfig(
  path: string,
  spec: FileSpec,
  place: Place,
  env: Environment,
  onWarning: (message: string) => void,
  mcpLoginCommand: LoadOptions["mcpLoginCommand"],
): Config {
  const warnings = new Set<string>();
  let isChecking = false;
  function warn(message: string): void {
    if (!warnings.has(message) && !isChecking) onWarning(message);
    warnings.add(message);
  }
  const project: Project = { spec, place, env, warn, cleanups: [], modules: new Modules(path) };
  const providers = new Providers(project);
  const mcp = new McpServers(project, mcpLoginCommand);
  const agents = new Agents(project, providers, mcp);
  mcp.onLateTools = () => agents.checkAgain();
  const entryOf = (name: string): AgentEntry => ({ build: ({ offline = false } = {}) => agents.build(name, offline) });
  const workflowEntryOf = (name: string): WorkflowEntry => ({
    build: ({ offline = false } = {}) => agents.buildWorkflow(name, place.at("workflows"), offline),
  });
  const runners: Runner[] = [];
  const loadingDeps = new Once<unknown>();
  let closing: Promise<void> | undefined;

  /** Runners go first: their runs may still be using the rest. */
  async function close(): Promise<void> {
    await Promise.all(runners.map((runner) => runner.close())).finally(() => mcp.close());
    await Promise.all(project.cleanups.map((cleanup) => cleanup()));
  }

  const config: Config = {
    path,
    agents: Object.fromEntries([...agents.declarations.keys()].map((name) => [name, entryOf(name)])),
    plans: declarePlans(project, agents.declarations),
    async workflows() {
      const { workflows } = await agents.workflows.collected();
      return Object.fromEntries([...workflows.keys()].map((name) => [name, workflowEntryOf(name)]));
    },
    events: async () => [...(await agents.workflows.collected()).events.values()],
    schedules: async ({ offline = false } = {}) =>
      buildSchedules(project, await agents.workflows.collected(), (name, at) =>
        agents.buildWorkflow(name, at, offline),
      ),
    runner: {
      async build(overrides = {}) {
        const runner = await buildRunner(project, agents.declarations, await providers.forRunner(), overrides);
        runners.push(runner);
        return runner;
      },
    },
    get queue() {
      return queueOf(project);
    },
    postgresSchemas: () => postgresSchemas(project),
    deps: () =>
      loadingDeps.get("", async () => {
        const deps = spec.deps && (await importValue(project.modules, spec.deps, DEPS, place.at("deps")));
        project.cleanups.push(() => isObject(deps) && typeof deps.close === "function" && deps.close());
        return deps;
      }),
    mcpLogin: (server) => mcp.login(server),
    prices: () => createCatalog(project),
    extraBody: (provider) => providers.extraBodyOf(provider),
    redact: (text) => providers.secrets.redact(text),
    async check() {
      isChecking = true;
      try {
        return { agents: await checkEverything(config, { project, agents, providers, mcp }), warnings: [...warnings] };
      } finally {
        isChecking = false;
      }
    },
    reload: () => agents.reload(),
    close: () => (closing ??= close()),
  };
  projects.set(config, project);
  return config;
}
