import { type ApprovalRule, type Capability, isObject } from "@nonoka/core";
import type { Place } from "../file/place.js";
import { suggest } from "../file/suggest.js";
import { aFunction, importValue } from "../modules/import-value.js";
import type { Modules } from "../modules/modules.js";
import type { ApprovalSpec } from "../schema/agent.js";
import { conditionsHold } from "./conditions.js";

export async function approvalRule(
  modules: Modules,
  { when, ...rule }: ApprovalSpec,
  place: Place,
): Promise<ApprovalRule> {
  place.requireVariables();
  if (when === undefined) return rule;
  if (typeof when !== "string") return { ...rule, when: (args) => conditionsHold(when, args) };
  const predicate = await importValue(
    modules,
    { import: when },
    aFunction<(args: object) => unknown>(),
    place.at("when"),
  );
  // A predicate that forgets to return must not open the gate.
  return { ...rule, when: async (args) => (await predicate(args)) !== false };
}

export function toolsNamedBy({ tool: glob }: ApprovalSpec, tools: readonly Capability[]): Capability[] {
  const pattern = new RegExp(`^${glob.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*")}$`);
  return tools.filter(({ name }) => pattern.test(name));
}

/** A rule with a misspelt tool would silently guard nothing. */
export function assertRuleApplies(rule: ApprovalSpec, tools: readonly Capability[], place: Place): void {
  const named = toolsNamedBy(rule, tools);
  if (named.length === 0) {
    const names = [...new Set(tools.map(({ name }) => name))];
    throw place.error(
      `No tool matches "${rule.tool}", so this rule guards nothing. ${suggest(rule.tool, names, "Tools")}`,
    );
  }
  const declared = named.map(({ inputSchema }) => inputSchema.properties);
  if (!isObject(rule.when) || !declared.every(isObject)) return;
  const known = declared.flatMap((properties) => Object.keys(properties));
  for (const path of Object.keys(rule.when)) {
    const [argument = ""] = path.split(".");
    if (known.includes(argument)) continue;
    throw place
      .at("when", path)
      .error(`"${rule.tool}" has no argument "${argument}". ${suggest(argument, known, "Arguments")}`);
  }
}
