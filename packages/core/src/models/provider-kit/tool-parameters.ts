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
  const properties = { ...variantProperties(schema), ...propertiesOf(schema) };
  return { ...withItems({ ...root, properties }), type: "object" };
}

/** OpenAI refuses the whole request for one array that does not say what it holds, as a tuple need not. */
function withItems(schema: JsonSchema): JsonSchema {
  const inner = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(inner);
    return isObject(value) ? withItems(value) : value;
  };
  const copy = Object.fromEntries(Object.entries(schema).map(([key, value]) => [key, inner(value)]));
  return [schema.type].flat().includes("array") ? { ...copy, items: copy.items ?? {} } : copy;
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
