import { isObject, type JsonSchema, own } from "./json.js";

/** Keywords whose value is a schema or a list of them, and those whose value has schemas by name. */
const NESTED =
  "items prefixItems additionalItems unevaluatedItems contains additionalProperties unevaluatedProperties propertyNames anyOf oneOf allOf not if then else".split(
    " ",
  );
const BY_NAME = ["properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"];
const MAX_REFS_FOLLOWED = 20;

/** A copy in which `change` has been applied to the schema and to each one inside it, innermost first. */
export function mapSchema(schema: JsonSchema, change: (schema: JsonSchema) => JsonSchema): JsonSchema {
  const visit = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(visit);
    return isObject(value) ? mapSchema(value, change) : value;
  };
  const entries = Object.entries(schema).map(([keyword, value]) => {
    if (NESTED.includes(keyword)) return [keyword, visit(value)];
    if (!BY_NAME.includes(keyword) || !isObject(value)) return [keyword, value];
    return [keyword, Object.fromEntries(Object.entries(value).map(([name, each]) => [name, visit(each)]))];
  });
  return change(Object.fromEntries(entries));
}

/** What a `$ref` such as `#/$defs/Order` points to, if it points inside the schema. */
export function resolveRef(root: JsonSchema, ref: unknown): JsonSchema | undefined {
  if (typeof ref !== "string" || !/^#(\/|$)/.test(ref)) return undefined;
  let found: unknown = root;
  for (const step of ref.split("/").slice(1)) {
    const key = step.replaceAll("~1", "/").replaceAll("~0", "~");
    found = typeof found === "object" && found !== null ? own(found as JsonSchema, key) : undefined;
  }
  return isObject(found) ? found : undefined;
}

export function propertiesOf(schema: unknown): JsonSchema {
  return isObject(schema) && isObject(schema.properties) ? schema.properties : {};
}

export function requiredOf({ required }: JsonSchema): string[] {
  return Array.isArray(required) ? required : [];
}

export function hasType({ type }: JsonSchema, name: string): boolean {
  return [type].flat().includes(name);
}

/** It errs toward yes. */
export function acceptsNull(schema: unknown, root: JsonSchema, depth = 0): boolean {
  if (!isObject(schema) || schema.nullable === true || depth > MAX_REFS_FOLLOWED) return true;
  const accepts = (inner: unknown): boolean => acceptsNull(inner, root, depth + 1);
  const { type, $ref, anyOf, oneOf, allOf } = schema;
  const choices = anyOf ?? oneOf;
  return (
    (type === undefined || hasType(schema, "null")) &&
    (!Array.isArray(schema.enum) || schema.enum.includes(null)) &&
    (schema.const ?? null) === null &&
    accepts(resolveRef(root, $ref)) &&
    (!Array.isArray(choices) || choices.some(accepts)) &&
    (!Array.isArray(allOf) || allOf.every(accepts))
  );
}
