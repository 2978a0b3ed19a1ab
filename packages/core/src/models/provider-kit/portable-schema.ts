import { isObject, type JsonSchema } from "../../json/json.js";
import { hasType, mapSchema, resolveRef } from "../../json/json-schema.js";

/** Lookaround and backreferences, which the engines that servers build grammars with do not have. */
const UNPORTABLE_PATTERN = /\(\?<?[=!]|\\[1-9k]/;

/** The same schema, without the forms for which servers refuse a whole request. Answers are checked against the original. */
export function portableSchema(schema: JsonSchema): JsonSchema {
  return mapSchema(withRootInlined(schema), (node) => {
    const { pattern, ...rest } = node;
    const isUnportable = typeof pattern === "string" && UNPORTABLE_PATTERN.test(pattern);
    // A format, such as "hostname", says the same in fewer words.
    const kept = !isUnportable ? node : node.format ? rest : withNote(rest, `It must match /${pattern}/.`);
    // OpenAI refuses an array that does not say what it holds, as a tuple need not.
    return hasType(node, "array") && !node.items ? { ...kept, items: {} } : kept;
  });
}

export function withNote(schema: JsonSchema, note: string): JsonSchema {
  return { ...schema, description: schema.description ? `${schema.description}\n${note}` : note };
}

/** zod makes the root a `$ref` if the schema has an id. */
function withRootInlined(schema: JsonSchema): JsonSchema {
  const { $ref, $defs, ...siblings } = schema;
  const target = resolveRef(schema, $ref);
  if (!target || target === schema) return schema;
  const isUsedAgain = JSON.stringify([target, $defs]).includes(JSON.stringify($ref));
  const kept = Object.entries(isObject($defs) ? $defs : {}).filter(([, each]) => isUsedAgain || each !== target);
  return { ...target, ...siblings, ...(kept.length > 0 && { $defs: Object.fromEntries(kept) }) };
}
