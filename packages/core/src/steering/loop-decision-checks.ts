import * as z from "zod/mini";
import { fields, findFault, type Rule, rule } from "../json/rules.js";
import type { LoopDecision } from "./loop-extension.js";

/** As in `failure: isBad && "Bad."` */
const nothing = z.custom((value) => !value);
const field = (name: string, schema: z.ZodMiniType): Rule =>
  rule(z.optional(z.union([schema, nothing])), `has a "${name}" of the wrong type`);

const FIELDS: Record<keyof LoopDecision, Rule> = {
  feedback: field("feedback", z.string()),
  continueLoop: field("continueLoop", z.boolean()),
  replacementContent: field("replacementContent", z.string()),
  failure: field("failure", z.union([z.string(), z.object({ reason: z.string(), message: z.string() })])),
  disableTools: field("disableTools", z.boolean()),
  details: field("details", z.unknown()),
  state: field("state", z.unknown()),
};

const NOT_A_DECISION = `must be an object with any of: ${Object.keys(FIELDS).join(", ")}`;
const DECISION = fields(FIELDS, { notAnObject: NOT_A_DECISION, unknownKey: () => NOT_A_DECISION });

export function findLoopDecisionFault(decision: unknown): string | undefined {
  return findFault(DECISION, decision);
}
