import type { Agent } from "@nonoka/core";
import { agentsWithin, handoffsOf, handoffToolName, toolsOf } from "@nonoka/core/internal";
import type { EvalOptions } from "../options.js";

/** Code may call further tools, and a workflow's steps have no tools at all. */
export function toolNamesWithin(root: Agent): Set<string> {
  const namesOf = (agent: Agent): string[] => [
    ...toolsOf(agent).keys(),
    ...handoffsOf(agent).map(({ name }) => handoffToolName(name)),
  ];
  return new Set([...agentsWithin(root)].flatMap(namesOf));
}

/** The tools that an eval names, in `live` or in its cases, and that are not among `known`. Patterns are left out. */
export function unknownTools(
  { cases, live }: Pick<EvalOptions, "cases" | "live">,
  known: ReadonlySet<string>,
): string[] {
  const given = cases.flatMap(({ tools = [] }) => tools.map(({ tool }) => tool));
  const named = new Set([...given, ...(Array.isArray(live) ? live : [])]);
  return [...named].filter((name) => !known.has(name) && !name.includes("*"));
}
