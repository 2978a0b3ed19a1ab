import type { Place } from "../file/place.js";
import { suggest } from "../file/suggest.js";
import type { Project } from "../project.js";
import type { AgentSpec, ApprovalSpec } from "../schema/agent.js";
import { snakeCase } from "../schema/values.js";
import { assertNoCycle, type Link } from "./cycles.js";
import { checkHandoffs, handoffLinks } from "./handoffs.js";

/** An agent as the file states it, with the defaults applied. */
export interface Declaration {
  readonly name: string;
  readonly spec: AgentSpec;
  readonly place: Place;
  /** The rules of `defaults` and the agent's own: adding a rule must never drop another. */
  readonly approval: readonly { rule: ApprovalSpec; place: Place; isDefault: boolean }[];
  /** Where the value that applies is written: on the agent, or under `defaults`. */
  placeOf(key: keyof AgentSpec): Place;
  isDefault(key: keyof AgentSpec): boolean;
}

export type Declarations = ReadonlyMap<string, Declaration>;

export function declareAgents({ spec, place }: Project): Declarations {
  const declared = Object.entries(spec.agents).map(([name, own]) => declare(name, own, place.at("agents", name)));
  if (spec.agent) {
    if (declared.length > 0)
      throw place.at("agent").error(`Use "agent" or "agents", not both. Move this one under "agents".`);
    const { name, ...own } = spec.agent;
    place.at("agent", "name").requireVariables();
    declared.push(declare(name, own, place.at("agent")));
  }
  const declarations = new Map(declared.map((declaration) => [declaration.name, declaration]));
  for (const declaration of declared) {
    checkHandoffs(declarations, declaration, spec.workflows.length > 0);
    for (const link of agentLinks(declaration)) {
      link.place.requireVariables();
      findAgent(declarations, link.name, link.place);
    }
  }
  assertNoCycle(declarations.keys(), (name) => agentLinks(declarations.get(name) as Declaration), "These agents");
  return declarations;

  function declare(name: string, own: AgentSpec, at: Place): Declaration {
    const { defaults } = spec;
    const defaultsAt = place.at("defaults");
    const rulesOf = ({ approval = [] }: AgentSpec, from: Place): Declaration["approval"] =>
      approval.map((rule, index) => ({ rule, place: from.at("approval", index), isDefault: from === defaultsAt }));
    const isDefault = (key: keyof AgentSpec): boolean => key in defaults && !(key in own);
    return {
      name,
      place: at,
      spec: { ...defaults, ...own, runtimeLimits: { ...defaults.runtimeLimits, ...own.runtimeLimits } },
      approval: [...rulesOf(defaults, defaultsAt), ...rulesOf(own, at)],
      placeOf: (key) => (isDefault(key) ? defaultsAt : at).at(snakeCase(key)),
      isDefault,
    };
  }
}

export function findAgent(declarations: Declarations, name: string, place: Place): Declaration {
  const found = declarations.get(name);
  if (found) return found;
  throw place.error(`There is no agent "${name}". ${suggest(name, [...declarations.keys()], "Agents")}`);
}

/** The agents that it delegates to, is judged by or hands off to. */
export function agentLinks(agent: Declaration): Link[] {
  const { spec, placeOf } = agent;
  const uses = [
    ...(spec.tools ?? []).map((source, index) => ({ source, place: placeOf("tools").at(index) })),
    { source: spec.reflection?.evaluate, place: placeOf("reflection").at("evaluate") },
    { source: spec.verifier?.evaluate, place: placeOf("verifier").at("evaluate") },
  ];
  const used = uses.flatMap(({ source, place }) =>
    source && "agent" in source ? [{ name: source.agent, place }] : [],
  );
  return [...used, ...handoffLinks(agent)];
}

/** The agent itself, and all that may work for it or take its place. */
export function teamOf(declarations: Declarations, agent: Declaration): Declaration[] {
  const team = new Set([agent]);
  for (const member of team) {
    for (const { name, place } of agentLinks(member)) team.add(findAgent(declarations, name, place));
  }
  return [...team];
}

/** Its own models, and the one that summarises for it. */
export function modelsOf({ spec, placeOf }: Declaration): { model: string; place: Place }[] {
  const { model = [], contextStrategy } = spec;
  const summarisers = (contextStrategy && "summarise" in contextStrategy && contextStrategy.summarise.model) || [];
  return [
    ...model.map((name, index) => ({ model: name, place: placeOf("model").at(index) })),
    ...summarisers.map((name) => ({ model: name, place: placeOf("contextStrategy").at("summarise", "model") })),
  ];
}
