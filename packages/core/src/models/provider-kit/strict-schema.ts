import { isObject, type JsonSchema } from "../../json/json.js";
import { acceptsNull, hasType, mapSchema, propertiesOf, requiredOf } from "../../json/json-schema.js";

/** A schema in the subset that servers can enforce, with the figures that they put limits on. */
export interface StrictSchema {
  schema: JsonSchema;
  optionalProperties: number;
  unions: number;
  mayRecurse: boolean;
}

interface Walk extends Omit<StrictSchema, "schema"> {
  readonly keep: readonly string[];
  qualifies: boolean;
  inDefinitions: boolean;
}

const MAX_DEPTH = 10;
const KEPT = ["type", "description", "title", "enum", "const", "required"];
const UNENFORCEABLE = ["allOf", "not", "if", "patternProperties", "propertyNames", "prefixItems", "definitions"];

/**
 * Closes every object, and moves constraints other than those in `keep` into descriptions. Answers undefined where
 * that would rule out answers that the user wants, as for a record or a value of any type.
 *
 * @example
 * ```ts
 * strictSchema({ type: "object", properties: { cents: { type: "integer", minimum: 1 } } }, ["minimum"]);
 * ```
 */
export function strictSchema(original: JsonSchema, keep: readonly string[] = []): StrictSchema | undefined {
  const walk: Walk = {
    keep,
    qualifies: true,
    inDefinitions: false,
    optionalProperties: 0,
    unions: 0,
    mayRecurse: false,
  };
  const { $schema: _, $defs, ...root } = original;
  const schema = close(root, walk, 0);
  walk.inDefinitions = true;
  if (isObject($defs)) schema.$defs = closeEach($defs, walk, 0);
  const { qualifies, optionalProperties, unions, mayRecurse } = walk;
  return qualifies ? { schema, optionalProperties, unions, mayRecurse } : undefined;
}

/**
 * For servers that want every property required: an optional one becomes nullable, and the runtime reads null as
 * "not set". Undefined if an optional property can be null already, since a model could then not leave it alone.
 *
 * @example
 * ```ts
 * withEveryPropertyRequired({ type: "object", properties: { note: { type: "string" } } });
 * ```
 */
export function withEveryPropertyRequired(schema: JsonSchema): JsonSchema | undefined {
  let isFaithful = true;
  const changed = mapSchema(schema, (node) => {
    if (!isObject(node.properties)) return node;
    const entries = Object.entries(propertiesOf(node)).map(([name, property]) => {
      if (requiredOf(node).includes(name)) return [name, property];
      isFaithful &&= !acceptsNull(property, schema);
      return [name, { anyOf: [property, { type: "null" }] }];
    });
    return { ...node, properties: Object.fromEntries(entries), required: Object.keys(node.properties) };
  });
  return isFaithful ? changed : undefined;
}

function close(node: unknown, walk: Walk, depth: number): Record<string, unknown> {
  if (!isObject(node) || depth > MAX_DEPTH || !isEnforceable(node)) {
    walk.qualifies = false;
    return {};
  }
  const { $ref, anyOf, oneOf, properties, additionalProperties: _, items, ...rest } = node;
  if ($ref) {
    walk.mayRecurse ||= $ref === "#" || walk.inDefinitions;
    return { $ref };
  }
  const closed = withConstraintsInWords(rest, walk.keep);
  const variants = anyOf ?? oneOf;
  if (variants || Array.isArray(node.type)) walk.unions++;
  if (Array.isArray(variants)) closed.anyOf = variants.map((variant) => close(variant, walk, depth + 1));
  if (hasType(node, "array")) closed.items = close(items, walk, depth + 1);
  if (isObject(properties)) {
    const required = requiredOf(node);
    walk.optionalProperties += Object.keys(properties).length - required.length;
    Object.assign(closed, {
      properties: closeEach(properties, walk, depth + 1),
      required,
      additionalProperties: false,
    });
  }
  return closed;
}

function closeEach(schemas: JsonSchema, walk: Walk, depth: number): JsonSchema {
  return Object.fromEntries(Object.entries(schemas).map(([name, schema]) => [name, close(schema, walk, depth)]));
}

function isEnforceable(node: JsonSchema): boolean {
  if (UNENFORCEABLE.some((keyword) => keyword in node)) return false;
  if (typeof node.$ref === "string") return /^#(\/\$defs\/[^/]+)?$/.test(node.$ref);
  if (node.anyOf || node.oneOf) return !node.type && !node.properties;
  if (!hasType(node, "object")) return node.type !== undefined;
  const { properties, additionalProperties } = node;
  if (!isObject(properties) || additionalProperties) return false;
  const isBag = additionalProperties === undefined && Object.keys(properties).length === 0;
  return !isBag && requiredOf(node).every((name) => Object.hasOwn(properties, name));
}

function withConstraintsInWords(node: JsonSchema, keep: readonly string[]): Record<string, unknown> {
  const stays = ([keyword]: [string, unknown]): boolean => KEPT.includes(keyword) || keep.includes(keyword);
  const kept = Object.fromEntries(Object.entries(node).filter(stays));
  const moved = Object.entries(node).filter((entry) => !stays(entry));
  if (moved.length === 0) return kept;
  return { ...kept, description: `${kept.description ?? ""} ${JSON.stringify(Object.fromEntries(moved))}`.trim() };
}
