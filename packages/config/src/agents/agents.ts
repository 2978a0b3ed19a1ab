import type { Agent, Capability, Workflow } from "@nonoka/core";
import { providerOf, toolsOf } from "@nonoka/core/internal";
import type { Place } from "../file/place.js";
import type { McpServers } from "../mcp/mcp-servers.js";
import type { Modules } from "../modules/modules.js";
import { Once } from "../once.js";
import type { Project } from "../project.js";
import type { Providers } from "../providers/providers.js";
import { assertPriced } from "../runner/prices.js";
import { usesWorkflows, Workflows } from "../workflows/workflows.js";
import { type Declaration, type Declarations, declareAgents, modelsOf, teamOf } from "./declarations.js";
import { type Defined, define } from "./define.js";
import { handoffNames, transferTool } from "./handoffs.js";
import { assertProvidersKnown, assertToolChoiceFits } from "./model-settings.js";
import { ReloadableTools } from "./reloadable-tools.js";
import { assertApprovalApplies, assertCanBeMet, toolsNamedBy } from "./rule-checks.js";
import { loadTools, type ToolOrigins } from "./tools.js";

/** Builds the file's agents on demand, and swaps their tools when the project's code is edited. */
export class Agents {
  readonly declarations: Declarations;
  readonly workflows: Workflows;
  readonly #project: Project;
  readonly #providers: Providers;
  readonly #mcp: McpServers;
  readonly #defined = new Once<Defined>();
  readonly #equipped = new WeakMap<Modules, Once<Agent>>();
  readonly #handedOut = new Once<Agent>();
  /** The agents in `#handedOut` that have been built. An agent's `handoffs` is synchronous, so it reads them here. */
  readonly #ready = new Map<string, Agent>();
  readonly #registries = new Map<string, ReloadableTools>();

  constructor(project: Project, providers: Providers, mcp: McpServers) {
    this.declarations = declareAgents(project);
    this.workflows = new Workflows(project, this.declarations, (source, place) =>
      loadTools(source, place, this.#origins(project.modules)),
    );
    this.#project = project;
    this.#providers = providers;
    this.#mcp = mcp;
  }

  async build(name: string, offline: boolean): Promise<Agent> {
    const direct = this.#teamOf(name);
    const team = await this.#withAgentsBehind(direct);
    for (const { model, place } of team.flatMap(modelsOf)) {
      place.requireVariables();
      this.#providers.assertKnown(model, place);
      if (!offline) await this.#providers.verify(providerOf(model), place);
    }
    for (const member of team) assertProvidersKnown(member, this.#providers);
    if (!offline) for (const member of team) await assertPriced(this.#project, this.declarations, member);
    for (const member of team) if (!direct.includes(member)) await this.#checked(member.name, this.#project.modules);
    for (const target of team.flatMap(handoffNames)) await this.#live(target);
    return this.#live(name);
  }

  /** The agents among its tools are verified as if they had been built themselves. */
  async buildWorkflow(name: string, namedAt: Place, offline: boolean): Promise<Workflow> {
    for (const agent of await this.workflows.agentsBehind(name)) await this.build(agent.name, offline);
    await this.#checkDefaultRules();
    return this.workflows.equipped(name, namedAt);
  }

  defined(name: string): Promise<Defined> {
    return this.#defined.get(name, () => {
      const declaration = this.#declaration(name);
      const targets = handoffNames(declaration);
      const handoffs = (): Agent[] => targets.map((target) => this.#ready.get(target) as Agent);
      return define(
        this.#project,
        declaration,
        (other) => this.#live(other),
        targets.length > 0 ? handoffs : undefined,
      );
    });
  }

  /** Rules cannot be checked while an MCP server is down, so this does it when the server's tools have come. */
  async checkAgain(): Promise<void> {
    for (const name of this.#registries.keys()) await this.#checked(name, this.#project.modules);
    await this.#checkDefaultRules();
  }

  /** All agents change together, and only once every one of them has loaded. */
  async reload(): Promise<void> {
    const modules = this.#project.modules.next();
    if (!modules) return;
    const swaps = [...this.#registries].map(async ([name, registry]) => ({
      registry,
      agent: await this.#checked(name, modules),
    }));
    for (const { registry, agent } of await Promise.all(swaps)) registry.replace(agent.tools);
    this.#project.modules = modules;
  }

  /** The agent that callers get. Its tools are a registry, which a reload updates. */
  #live(name: string): Promise<Agent> {
    return this.#handedOut.get(name, async () => {
      const agent = await this.#checked(name, this.#project.modules);
      const registry = new ReloadableTools(agent.tools);
      this.#registries.set(name, registry);
      const live = Object.freeze({ ...agent, tools: Object.freeze([registry]) });
      this.#ready.set(name, live);
      return live;
    });
  }

  /**
   * The agent with the tools of one generation of modules. They are a fixed list, and not a registry, so that
   * `agentTool` can tell whether a sub-agent is read-only.
   */
  #equip(name: string, modules: Modules): Promise<Agent> {
    const generation = this.#equipped.get(modules) ?? new Once<Agent>();
    this.#equipped.set(modules, generation);
    return generation.get(name, async () => {
      const { spec, placeOf } = this.#declaration(name);
      const { agent } = await this.defined(name);
      const origins = this.#origins(modules);
      const listed = await Promise.all(
        (spec.tools ?? []).map((source, index) => loadTools(source, placeOf("tools").at(index), origins)),
      );
      const equipped = Object.freeze({ ...agent, tools: [...listed.flat(), ...agent.tools] });
      const tools = await placeOf("tools").blame(() => toolsOf(equipped));
      this.#providers.demo.offer(tools.values());
      return equipped;
    });
  }

  #origins(modules: Modules): ToolOrigins {
    return {
      modules,
      mcp: this.#mcp,
      agentNamed: (name) => this.#equip(name, modules),
      workflowNamed: (name, place) => this.workflows.equipped(name, place),
    };
  }

  async #checked(name: string, modules: Modules): Promise<Agent> {
    const agent = await this.#equip(name, modules);
    for (const member of this.#teamOf(name)) {
      await this.#checkRules(member, modules);
      const tools = await this.#allTools([member], modules);
      if (tools) assertToolChoiceFits(member, tools);
    }
    return agent;
  }

  /** An agent's rules also bind its sub-agents, workflows and handoffs, and a rule under `defaults` need only fit somewhere. */
  async #checkRules({ name, approval, spec, placeOf }: Declaration, modules: Modules): Promise<void> {
    const tools = await this.#boundTools(this.#teamOf(name), modules);
    if (!tools) return;
    const hasWorkflows = this.#project.spec.workflows.length > 0;
    for (const { rule, place, isDefault } of approval) {
      const isElsewhere = isDefault && toolsNamedBy(rule, tools).length === 0;
      const candidates = isElsewhere ? await this.#everyTool(modules) : tools;
      if (candidates) assertApprovalApplies(rule, candidates, place, hasWorkflows);
    }
    for (const [index, rule] of spec.completionContract?.rules.entries() ?? [])
      assertCanBeMet(rule, tools, placeOf("completionContract").at("rules", index));
  }

  async #checkDefaultRules(): Promise<void> {
    const { spec, place, modules } = this.#project;
    const { approval: rules = [] } = spec.defaults;
    const tools = rules.length > 0 && (await this.#everyTool(modules));
    if (!tools) return;
    for (const [at, rule] of rules.entries())
      assertApprovalApplies(rule, tools, place.at("defaults", "approval", at), true);
  }

  /** Of all the file's agents and workflows. */
  async #everyTool(modules: Modules): Promise<Capability[] | undefined> {
    const ofAgents = await this.#boundTools([...this.declarations.values()], modules);
    const ofWorkflows = ofAgents && (await this.workflows.allTools((source) => this.#mcp.isDown(source)));
    return ofWorkflows && [...ofAgents, ...ofWorkflows];
  }

  /** The tools that these agents' rules apply to: their own, and those of the workflows that they use. */
  async #boundTools(agents: readonly Declaration[], modules: Modules): Promise<Capability[] | undefined> {
    const tools = await this.#allTools(await this.#withAgentsBehind(agents), modules);
    const behind = tools && (await this.workflows.toolsBehind(agents, tools, (source) => this.#mcp.isDown(source)));
    return behind && [...tools, ...behind];
  }

  /** Undefined while an MCP server is down, since nobody knows what it offers. */
  async #allTools(agents: readonly Declaration[], modules: Modules): Promise<Capability[] | undefined> {
    const equipped = await Promise.all(agents.map(({ name }) => this.#equip(name, modules)));
    if (equipped.some(({ tools }) => tools.some((source) => this.#mcp.isDown(source)))) return undefined;
    const lists = equipped.map((agent) => {
      const declaration = this.#declaration(agent.name);
      const tools = [...agent.tools, ...handoffNames(declaration).map(transferTool)];
      return declaration.placeOf("handoffs").blame(() => [...toolsOf({ ...agent, tools }).values()]);
    });
    return (await Promise.all(lists)).flat();
  }

  /** With the agents that their workflows use. */
  async #withAgentsBehind(agents: readonly Declaration[]): Promise<Declaration[]> {
    const behind = agents.filter(usesWorkflows).map(({ name }) => this.workflows.agentsBehind(name));
    return [...new Set([...agents, ...(await Promise.all(behind)).flat()])];
  }

  #teamOf(name: string): Declaration[] {
    return teamOf(this.declarations, this.#declaration(name));
  }

  #declaration(name: string): Declaration {
    return this.declarations.get(name) as Declaration;
  }
}
