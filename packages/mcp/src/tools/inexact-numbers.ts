import { isObject } from "@nonoka/core/internal";
import { markedNumber } from "../connection/exact-numbers.js";

const BOUND = /^((min|max)(imum|Length|Items|Properties|Contains)|exclusiveM(in|ax)imum)$/;
const DEMANDS_VALUE = ["enum", "const"];
const SUGGESTS_VALUE = /^(default|examples?|x-.*)$/;
/** The keys under these are names, so one may be "default" or "enum". */
const NAMES_SCHEMAS = ["properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"];

/**
 * A schema with no number that JavaScript would round, since a rounded id names something else. A bound is rounded,
 * and a keyword that the tool can do without is dropped. Throws if the schema demands such a value.
 */
export function withoutInexactNumbers(schema: unknown): unknown {
  if (findMarked(schema) === undefined) return schema;
  if (Array.isArray(schema)) return schema.map(withoutInexactNumbers);
  if (!isObject(schema)) return null;
  return Object.fromEntries(
    Object.entries(schema)
      .map(([keyword, value]) => [keyword, usableValue(keyword, value)])
      .filter(([, value]) => value !== undefined),
  );
}

function usableValue(keyword: string, value: unknown): unknown {
  const digits = findMarked(value);
  if (digits === undefined) return value;
  if (DEMANDS_VALUE.includes(keyword)) {
    const fix = "Have the server take it as a string";
    throw new Error(`its schema has ${digits} in "${keyword}", which JavaScript would round. ${fix}`);
  }
  if (BOUND.test(keyword)) return Number.isFinite(Number(digits)) ? Number(digits) : undefined;
  if (SUGGESTS_VALUE.test(keyword) || [value].flat().some(markedNumber)) return undefined;
  if (!NAMES_SCHEMAS.includes(keyword) || !isObject(value)) return withoutInexactNumbers(value);
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, withoutInexactNumbers(inner)]));
}

function findMarked(value: unknown): string | undefined {
  if (typeof value !== "object" || value === null) return markedNumber(value);
  return Object.values(value).map(findMarked).find(Boolean);
}
