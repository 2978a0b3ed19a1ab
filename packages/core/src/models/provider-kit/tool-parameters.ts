import type { JsonSchema } from "../../json/json.js";
import { propertiesOf, resolveRef } from "../../json/json-schema.js";
import { portableSchema, withNote } from "./portable-schema.js";

const REFUSED_AT_ROOT = ["anyOf", "oneOf", "allOf", "not", "enum"];

/**
 * A tool's schema with the plain object root that servers insist on. Rules that cannot stay at the root are put in
 * words; the dispatcher still checks arguments against the original.
 *
 * @example
 * ```ts
 * const schemasOf = ({ tools }: ModelRequest) => tools.map(({ inputSchema }) => toolParameters(inputSchema));
 * ```
 */
export function toolParameters(original: JsonSchema): JsonSchema & { type: "object" } {
  const schema = portableSchema(original);
  const entries = Object.entries(schema).filter(([keyword]) => keyword !== "$schema");
  const rules = entries.filter(([keyword]) => REFUSED_AT_ROOT.includes(keyword));
  const root = Object.fromEntries(entries.filter(([keyword]) => !REFUSED_AT_ROOT.includes(keyword)));
  const note = `The arguments must also satisfy: ${JSON.stringify(Object.fromEntries(rules))}`;
  const properties = { ...variantProperties(schema), ...propertiesOf(schema) };
  return { ...(rules.length > 0 ? withNote(root, note) : root), properties, type: "object" };
}

function variantProperties(root: JsonSchema): JsonSchema {
  const choices = new Map<string, unknown[]>();
  for (const variant of [root.anyOf, root.oneOf, root.allOf].flat() as (JsonSchema | undefined)[]) {
    for (const [name, schema] of Object.entries(propertiesOf(resolveRef(root, variant?.$ref) ?? variant))) {
      choices.set(name, [...(choices.get(name) ?? []), schema]);
    }
  }
  return Object.fromEntries([...choices].map(([name, all]) => [name, all.length > 1 ? { anyOf: all } : all[0]]));
}
