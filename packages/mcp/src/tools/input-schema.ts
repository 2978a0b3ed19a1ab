import type { JsonSchema } from "@nonoka/core";
import { isObject, own } from "@nonoka/core/internal";
import { modernise } from "./modernise.js";

const MAX_DEPTH = 64;
const TYPES: readonly unknown[] = ["object", "array", "string", "number", "integer", "boolean", "null"];
const HOLDS_SCHEMAS = [
  "items",
  "prefixItems",
  "additionalProperties",
  "anyOf",
  "oneOf",
  "allOf",
  "not",
  "if",
  "then",
  "else",
];
const NAMES_SCHEMAS = ["properties", "patternProperties", "$defs", "definitions"];
const HOLDS_NUMBER = /^((min|max)(imum|Length|Items|Properties)|exclusiveM(in|ax)imum|multipleOf)$/;

/** A tool's schema, ready to use. Throws at a fault for which a provider would refuse the whole request. */
export function usableSchema(schema: unknown = {}): JsonSchema {
  if (!isObject(schema) || (schema.type ?? "object") !== "object") throw new Error("it does not describe an object");
  const root = { ...structuredClone(schema), type: "object" };
  check(root, root, []);
  return root;
}

function check(schema: unknown, root: JsonSchema, path: readonly string[]): void {
  const fault = (text: string): Error => new Error(`${["#", ...path].join("/")} ${text}`);
  if (typeof schema === "boolean") return;
  if (!isObject(schema)) throw fault("is not a schema");
  if (path.length > MAX_DEPTH) throw new Error(`it is nested deeper than the limit of ${MAX_DEPTH}`);

  modernise(schema);
  const { type = [], required = [], enum: choices = [], $ref, pattern } = schema;
  if (![type].flat().every((name) => TYPES.includes(name))) throw fault(`has the unknown type ${JSON.stringify(type)}`);
  if (!Array.isArray(required) || required.some((name) => typeof name !== "string"))
    throw fault(`has a "required" that is not a list of names`);
  if (!Array.isArray(choices)) throw fault(`has an "enum" that is not a list`);
  for (const [keyword, value] of Object.entries(schema)) {
    if (HOLDS_NUMBER.test(keyword) && typeof value !== "number") throw fault(`has a "${keyword}" that is not a number`);
  }
  if (!Object.keys(schema.patternProperties ?? {}).every(compiles))
    throw fault(`has a pattern in "patternProperties" that JavaScript cannot compile`);
  if ($ref !== undefined && !resolves($ref, root))
    throw fault(`refers to ${JSON.stringify($ref)}, which it does not hold`);
  // Another language's dialect. The server checks its own arguments, so the tool is still of use.
  if (pattern !== undefined && !compiles(pattern)) delete schema.pattern;

  for (const keyword of HOLDS_SCHEMAS) {
    if (keyword in schema) for (const inner of [schema[keyword]].flat()) check(inner, root, [...path, keyword]);
  }
  for (const keyword of NAMES_SCHEMAS) {
    const { [keyword]: named = {} } = schema;
    if (!isObject(named)) throw fault(`has a "${keyword}" that is not an object`);
    for (const [name, inner] of Object.entries(named)) check(inner, root, [...path, `${keyword}/${name}`]);
  }
}

function resolves(ref: unknown, root: JsonSchema): boolean {
  if (typeof ref !== "string") return false;
  if (ref !== "#" && !ref.startsWith("#/")) {
    const declaration = ref.startsWith("#")
      ? `"$anchor":${JSON.stringify(ref.slice(1))}`
      : `"$id":${JSON.stringify(ref)}`;
    return JSON.stringify(root).includes(declaration);
  }
  let target: unknown = root;
  for (const step of ref.split("/").slice(1)) {
    const key = decodeURIComponent(step).replaceAll("~1", "/").replaceAll("~0", "~");
    target = Array.isArray(target) ? target[Number(key)] : isObject(target) ? own(target, key) : undefined;
  }
  return target !== undefined;
}

function compiles(pattern: unknown): boolean {
  try {
    return typeof pattern === "string" && Boolean(new RegExp(pattern, "u"));
  } catch {
    return false;
  }
}
