import type { Place } from "../file/place.js";
import { suggest } from "../file/suggest.js";
import type { Project } from "../project.js";
import type { AgentSpec, ApprovalSpec } from "../schema/agent.js";
import { snakeCase } from "../schema/values.js";

/** An agent as the file states it, with the defaults applied. */
export interface Declaration {
  readonly name: string;
  readonly spec: AgentSpec;
  readonly place: Place;
  /** The rules of `defaults` and the agent's own: adding a rule must never drop another. */
  readonly approval: readonly { rule: ApprovalSpec; place: Place; isDefault: boolean }[];
  /** Where the value that applies is written: on the agent, or under `defaults`. */
  placeOf(key: keyof AgentSpec): Place;
}

export type Declarations = ReadonlyMap<string, Declaration>;
type Use = { name: string; place: Place };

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
  const sound = new Set<string>();
  for (const declaration of declared) checkUses(declarations, declaration, [], sound);
  return declarations;

  function declare(name: string, own: AgentSpec, at: Place): Declaration {
    const { defaults } = spec;
    const defaultsAt = place.at("defaults");
    const rulesOf = ({ approval = [] }: AgentSpec, from: Place): Declaration["approval"] =>
      approval.map((rule, index) => ({ rule, place: from.at("approval", index), isDefault: from === defaultsAt }));
    return {
      name,
      place: at,
      spec: { ...defaults, ...own, runtimeLimits: { ...defaults.runtimeLimits, ...own.runtimeLimits } },
      approval: [...rulesOf(defaults, defaultsAt), ...rulesOf(own, at)],
      placeOf: (key) => (key in own || !(key in defaults) ? at : defaultsAt).at(snakeCase(key)),
    };
  }
}

export function findAgent(declarations: Declarations, name: string, place: Place): Declaration {
  const found = declarations.get(name);
  if (found) return found;
  throw place.error(`There is no agent "${name}". ${suggest(name, [...declarations.keys()], "Agents")}`);
}

/** The agents that it delegates to or is judged by. */
export function agentsUsedBy({ spec, placeOf }: Declaration): Use[] {
  const uses = [
    ...(spec.tools ?? []).map((source, index) => ({ source, place: placeOf("tools").at(index) })),
    { source: spec.reflection?.evaluate, place: placeOf("reflection").at("evaluate") },
    { source: spec.verifier?.evaluate, place: placeOf("verifier").at("evaluate") },
  ];
  return uses.flatMap(({ source, place }) => (source && "agent" in source ? [{ name: source.agent, place }] : []));
}

/** The agent itself, and all that may work for it. */
export function teamOf(declarations: Declarations, agent: Declaration): Declaration[] {
  const team = new Set([agent]);
  for (const member of team) {
    for (const { name, place } of agentsUsedBy(member)) team.add(findAgent(declarations, name, place));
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

function checkUses(declarations: Declarations, agent: Declaration, above: string[], sound: Set<string>): void {
  if (sound.has(agent.name)) return;
  const chain = [...above, agent.name];
  for (const { name, place } of agentsUsedBy(agent)) {
    place.requireVariables();
    if (chain.includes(name)) {
      const cycle = [...chain.slice(chain.indexOf(name)), name].join(" → ");
      throw place.error(`These agents use each other in a cycle: ${cycle}. Remove one link.`);
    }
    checkUses(declarations, findAgent(declarations, name, place), chain, sound);
  }
  sound.add(agent.name);
}
