import { isObject, type JsonSchema } from "../../json/json.js";

const REFUSED_AT_ROOT = ["anyOf", "oneOf", "allOf", "not", "enum"];

/**
 * A tool's schema with the plain object root that servers insist on. Rules that cannot stay at the root are put in
 * words; the dispatcher still checks arguments against the original.
 */
export function toolParameters(schema: JsonSchema): JsonSchema & { type: "object" } {
  const entries = Object.entries(schema).filter(([keyword]) => keyword !== "$schema");
  const rules = entries.filter(([keyword]) => REFUSED_AT_ROOT.includes(keyword));
  const root = Object.fromEntries(entries.filter(([keyword]) => !REFUSED_AT_ROOT.includes(keyword)));
  if (rules.length > 0) {
    const note = `The arguments must also satisfy: ${JSON.stringify(Object.fromEntries(rules))}`;
    root.description = root.description ? `${root.description}\n${note}` : note;
  }
  return { ...root, type: "object", properties: { ...variantProperties(schema), ...propertiesOf(schema) } };
}

function variantProperties({ anyOf, oneOf, allOf }: JsonSchema): JsonSchema {
  const choices = new Map<string, unknown[]>();
  for (const variant of [anyOf, oneOf, allOf].flat()) {
    for (const [name, schema] of Object.entries(propertiesOf(variant))) {
      choices.set(name, [...(choices.get(name) ?? []), schema]);
    }
  }
  return Object.fromEntries([...choices].map(([name, all]) => [name, all.length > 1 ? { anyOf: all } : all[0]]));
}

function propertiesOf(schema: unknown): JsonSchema {
  return isObject(schema) && isObject(schema.properties) ? schema.properties : {};
}
