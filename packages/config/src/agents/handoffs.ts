import { type Capability, tool } from "@nonoka/core";
import { handoffToolName } from "@nonoka/core/internal";
import { suggest } from "../file/suggest.js";
import type { Link } from "./cycles.js";
import type { Declaration, Declarations } from "./declarations.js";

const FOR_A_WORKFLOW = `A workflow cannot take a conversation over: put "workflow:NAME" under tools.`;

/** The agents that it may hand a conversation to. A list under `defaults` is for all the others. */
export function handoffLinks({ name: own, spec, placeOf, isDefault }: Declaration): Link[] {
  const links = (spec.handoffs ?? []).map(
    (name, index): Link => ({ name, place: placeOf("handoffs").at(index), isHandoff: true }),
  );
  return isDefault("handoffs") ? links.filter(({ name }) => name !== own) : links;
}

export function handoffNames(agent: Declaration): string[] {
  return [...new Set(handoffLinks(agent).map(({ name }) => name))];
}

export function checkHandoffs(declarations: Declarations, agent: Declaration, hasWorkflows: boolean): void {
  for (const { name, place } of handoffLinks(agent)) {
    place.requireVariables();
    if (name === agent.name) throw place.error(`Agent "${name}" cannot hand off to itself. Remove it from the list.`);
    if (name.startsWith("workflow:")) throw place.error(FOR_A_WORKFLOW);
    const target = declarations.get(name);
    if (!target) {
      const others = [...declarations.keys()].filter((other) => other !== agent.name);
      // Only their modules know the workflows' names, and those are not loaded yet.
      const aside = hasWorkflows ? ` ${FOR_A_WORKFLOW}` : "";
      throw place.error(`There is no agent "${name}". ${suggest(name, others, "Other agents")}${aside}`);
    }
    if (!target.spec.model?.length)
      throw place.error(`Agent "${name}" has no model, so it cannot take a conversation over. Give it a "model".`);
  }
}

/** Stands in for the tool that a Runner adds for a handoff, so that the rules that name it can be checked. */
export function transferTool(agent: string): Capability {
  return tool({ name: handoffToolName(agent), description: `Hands off to ${agent}.`, run() {} });
}
