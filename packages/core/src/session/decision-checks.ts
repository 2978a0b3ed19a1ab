import * as z from "zod/mini";
import { isObject, own } from "../json/json.js";
import { anyObject, fields, findFault, optional, type Rule, rule } from "../json/rules.js";
import type { Decision } from "./pending.js";

const FIELDS: Record<Decision["type"], Record<string, Rule>> = {
  approve: { args: optional(rule(anyObject, `needs an object as its "args"`)) },
  reject: { reason: optional(rule(z.string(), `needs text as its "reason"`)) },
  result: { result: optional(rule(z.unknown(), "")) },
  retry: {},
};

const NOT_A_DECISION = `must be an object whose type is one of: ${Object.keys(FIELDS).join(", ")}`;

const DECISIONS: Record<string, Rule> = Object.fromEntries(
  Object.entries(FIELDS).map(([type, rules]) => [
    type,
    fields(
      { type: rule(z.literal(type), NOT_A_DECISION), ...rules },
      {
        notAnObject: NOT_A_DECISION,
        // With `arguments` for `args`, an edit would be dropped and the original amount approved.
        unknownKey: (key) =>
          `has an unknown field "${key}". "${type}" takes: ${Object.keys(rules).join(", ") || "nothing else"}`,
      },
    ),
  ]),
);

export function findDecisionFault(decision: unknown): string | undefined {
  const expected = isObject(decision) ? own(DECISIONS, String(decision.type)) : undefined;
  return expected ? findFault(expected, decision) : NOT_A_DECISION;
}
