import type { ApprovalRule } from "@nonoka/core";
import type { Place } from "../file/place.js";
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
