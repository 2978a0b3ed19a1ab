import { findInexactNumber } from "./exact-numbers.js";
import { isObject, type JsonSchema, own } from "./json.js";
import { acceptsNull, propertiesOf, requiredOf, resolveRef } from "./json-schema.js";

/**
 * Many models write null for a field that they leave unset. This takes such fields out of a JSON text: those that the
 * schema does not require, and does not allow to be null. With none to take out, it gives the same text.
 */
export function withoutUnsetFields(json: string, schema: JsonSchema): string {
  if (!json.includes("null") || findInexactNumber(json)) return json;
  try {
    const value: unknown = JSON.parse(json);
    return removeUnset(value, [schema], schema) > 0 ? JSON.stringify(value) : json;
  } catch {
    // Validation says what is wrong with it.
    return json;
  }
}

/** Gives how many fields it has removed. */
function removeUnset(value: unknown, schemas: readonly unknown[], root: JsonSchema): number {
  if (typeof value !== "object" || value === null || schemas.length === 0) return 0;
  const all = variantsOf(schemas, root);
  const variants = all.filter((variant) => mayDescribe(variant, value));
  let removed = 0;
  for (const [key, item] of Object.entries(value)) {
    if (item !== null || Array.isArray(value)) {
      const inner = variants.flatMap((variant) => schemaAt(variant, value, key) ?? []);
      removed += removeUnset(item, inner, root);
    } else if (isUnset(key, variants, all, root)) {
      Reflect.deleteProperty(value, key);
      removed++;
    }
  }
  return removed;
}

function isUnset(key: string, variants: JsonSchema[], all: JsonSchema[], root: JsonSchema): boolean {
  const has = (variant: JsonSchema): boolean => Object.hasOwn(propertiesOf(variant), key);
  const holders = variants.filter(has);
  // A field of another branch of the union.
  if (holders.length === 0) return all.some(has);
  return (
    holders.some((variant) => !requiredOf(variant).includes(key)) &&
    !holders.some((variant) => acceptsNull(propertiesOf(variant)[key], root))
  );
}

/** The schemas, and all those that they refer to or are made of. */
function variantsOf(schemas: readonly unknown[], root: JsonSchema): JsonSchema[] {
  const found = new Set(schemas.filter(isObject));
  for (const { $ref, anyOf, oneOf, allOf } of found) {
    for (const inner of [resolveRef(root, $ref), anyOf, oneOf, allOf].flat()) if (isObject(inner)) found.add(inner);
  }
  return [...found];
}

/** False for a branch of a discriminated union whose tag is not the value's. */
function mayDescribe(variant: JsonSchema, value: object): boolean {
  return Object.entries(propertiesOf(variant)).every(([key, property]) => {
    const tag = isObject(property) ? property.const : undefined;
    return typeof tag !== "string" || (own(value as JsonSchema, key) ?? tag) === tag;
  });
}

function schemaAt(variant: JsonSchema, value: object, key: string): unknown {
  if (!Array.isArray(value)) return own(propertiesOf(variant), key) ?? variant.additionalProperties;
  const tuple = variant.prefixItems ?? variant.items;
  return (Array.isArray(tuple) ? tuple[Number(key)] : undefined) ?? variant.items;
}
