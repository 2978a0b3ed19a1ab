import type { Agent, Capability, ToolSource, Workflow } from "@nonoka/core";
import { handoffsOf, isWorkflow, subAgentOf, toolsOf } from "@nonoka/core/internal";
import { approvalRule } from "../agents/approval.js";
import type { Declaration, Declarations } from "../agents/declarations.js";
import { transferTool } from "../agents/handoffs.js";
import type { Place } from "../file/place.js";
import { Once } from "../once.js";
import type { Project } from "../project.js";
import type { ToolSpec } from "../schema/agent.js";
import { type Collected, collect, findWorkflow } from "./collect.js";
import { reachOf } from "./reach.js";

type LoadTools = (source: ToolSpec, place: Place) => Promise<ToolSource[]>;
type IsDown = (source: ToolSource) => boolean;

/** Imports the file's workflows on demand, and gives them the tools that it lists for them and its default rules. */
export class Workflows {
  readonly #project: Project;
  readonly #agents: Declarations;
  readonly #loadTools: LoadTools;
  readonly #collected = new Once<Collected>();
  readonly #equipped = new Once<Workflow>();

  constructor(project: Project, agents: Declarations, loadTools: LoadTools) {
    this.#project = project;
    this.#agents = agents;
    this.#loadTools = loadTools;
  }

  collected(): Promise<Collected> {
    return this.#collected.get("", async () => {
      const collected = await collect(this.#project, this.#agents);
      // Before any is equipped, since the members of a cycle would wait for each other for ever.
      for (const name of collected.workflows.keys()) reachOf(name, this.#agents, collected);
      return collected;
    });
  }

  /** Gives the same workflow each time, since a worker refuses two of one name. */
  async equipped(name: string, namedAt: Place): Promise<Workflow> {
    const { flow, place, tools } = findWorkflow(await this.collected(), name, namedAt);
    const { spec, modules, place: top } = this.#project;
    const { approval: defaults = [] } = spec.defaults;
    if (tools.length + defaults.length === 0) return flow;
    return this.#equipped.get(name, async () => {
      const listed = await Promise.all(tools.map((tool) => this.#loadTools(tool.source, tool.place)));
      const rules = await Promise.all(
        defaults.map((rule, at) => approvalRule(modules, rule, top.at("defaults", "approval", at))),
      );
      const equipped = Object.freeze({
        ...flow,
        tools: [...flow.tools, ...listed.flat()],
        approval: [...rules, ...flow.approval],
      });
      await place.at("tools").blame(() => toolsOf(equipped));
      return equipped;
    });
  }

  /** The file's agents that may work for this agent or workflow, through workflows too. */
  async agentsBehind(name: string): Promise<Declaration[]> {
    return [...reachOf(name, this.#agents, await this.collected())].flatMap((each) => this.#agents.get(each) ?? []);
  }

  /** The tools that a team's workflows list, or undefined if a source of them is down. A body may also call others. */
  async toolsBehind(
    team: readonly Declaration[],
    teamTools: readonly Capability[],
    isDown: IsDown,
  ): Promise<Capability[] | undefined> {
    const named = team.filter(usesWorkflows).map(async ({ name, place }) => {
      const collected = await this.collected();
      const names = [...reachOf(name, this.#agents, collected)].filter((each) => collected.workflows.has(each));
      return Promise.all(names.map((each) => this.equipped(each, place)));
    });
    const imported = teamTools.map(subAgentOf).filter(isWorkflow);
    return toolsOfFamily([...(await Promise.all(named)).flat(), ...imported], this.#agents, isDown);
  }

  /** The same for all the file's workflows. */
  async allTools(isDown: IsDown): Promise<Capability[] | undefined> {
    const flows = [...(await this.collected()).workflows].map(([name, { place }]) => this.equipped(name, place));
    return toolsOfFamily(await Promise.all(flows), this.#agents, isDown);
  }
}

/** With those of their sub-agents, child workflows and handoffs. */
function toolsOfFamily(heads: readonly Agent[], declared: Declarations, isDown: IsDown): Capability[] | undefined {
  const family = new Set(heads);
  const tools: Capability[] = [];
  for (const member of family) {
    if (member.tools.some(isDown)) return undefined;
    for (const tool of toolsOf(member).values()) {
      tools.push(tool);
      family.add(subAgentOf(tool) ?? member);
    }
    // The file's own agents may not all be built yet. The caller has their tools.
    for (const next of declared.has(member.name) ? [] : handoffsOf(member)) {
      tools.push(transferTool(next.name));
      family.add(next);
    }
  }
  return tools;
}

export function usesWorkflows({ spec }: Declaration): boolean {
  return spec.tools?.some((source) => "workflow" in source) ?? false;
}
