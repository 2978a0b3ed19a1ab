import { type $ZodType, type $ZodTypes, regexes, safeParse } from "zod/v4/core";
import { digitsOf, isInexactNumber } from "./exact-numbers.js";

type Definition = $ZodTypes["_zod"]["def"];

const DATE_TIME = regexes.datetime({ offset: true });
/** What to use in place of each type that JSON has no value for. */
const SUBSTITUTES: Readonly<Record<string, string>> = {
  set: "z.array()",
  map: "z.record()",
  file: "z.base64()",
  symbol: "z.string()",
  function: "z.string()",
  nan: "z.null()",
};

export function definitionOf(schema: $ZodType): Definition {
  return (schema as $ZodTypes)._zod.def;
}

/** The schema of one entry of an object, a record, an array or a tuple. */
export function schemaAt(def: Definition, key: string): $ZodType | null | undefined {
  if (def.type === "object") return Object.hasOwn(def.shape, key) ? def.shape[key] : def.catchall;
  if (def.type === "tuple") return def.items[Number(key)] ?? def.rest;
  if (def.type === "record") return def.valueType;
  return def.type === "array" ? def.element : undefined;
}

/** The schemas that get the very value that this one gets. A pipe's second stage does not. */
function wrappedBy(schema: $ZodType): readonly $ZodType[] {
  const { _zod } = schema as $ZodTypes;
  const { def } = _zod;
  if ("innerType" in def) return [def.innerType];
  if (def.type === "lazy" && "innerType" in _zod) return [_zod.innerType];
  if (def.type === "pipe") return [def.in];
  if (def.type === "intersection") return [def.left, def.right];
  return def.type === "union" ? def.options : [];
}

function entriesOf(def: Definition): [name: string, schema: $ZodType][] {
  const named =
    def.type === "object" ? Object.entries(def.shape) : def.type === "tuple" ? Object.entries(def.items) : [];
  const rest = schemaAt(def, "*");
  return rest ? [...named, ["*", rest]] : named;
}

/** Every schema, this one included, that is given a part of the input as it was written. */
export function inputSchemasOf(schema: $ZodType): Set<$ZodType> {
  const found = new Set([schema]);
  for (const each of found) {
    for (const inner of wrappedBy(each)) found.add(inner);
    for (const [, inner] of entriesOf(definitionOf(each))) found.add(inner);
  }
  return found;
}

/** Says where the schema demands something that no JSON can give, and what to do about it. */
export function findUnsatisfiable(
  schema: $ZodType,
  path: string[] = [],
  seen = new Set<$ZodType>(),
): string | undefined {
  if (seen.has(schema)) return undefined;
  const def = definitionOf(schema);
  const where = path.length > 0 ? `"${path.join(".")}"` : "it";
  const { Class } = schema._zod.bag;
  if (def.type === "custom" && typeof Class === "function" && Class !== Object && Class !== Array)
    return `${where} must be a ${Class.name}, which JSON cannot hold. Take a JSON type, and add .transform()`;
  if (SUBSTITUTES[def.type])
    return `${where} is a z.${def.type}(), which JSON cannot hold. Use ${SUBSTITUTES[def.type]}, and add .transform()`;

  seen.add(schema);
  const faults = [
    ...wrappedBy(schema).map((inner) => findUnsatisfiable(inner, path, seen)),
    ...entriesOf(def).map(([name, inner]) => findUnsatisfiable(inner, [...path, name], seen)),
  ];
  const fault = def.type === "union" && !faults.every(Boolean) ? undefined : faults.find(Boolean);
  // It may be used again, in a place where there is no other choice.
  if (fault) seen.delete(schema);
  return fault;
}

export function needsReviving(schema: $ZodType): boolean {
  const def = definitionOf(schema);
  if (def.type === "literal") return def.values.some((each) => typeof each === "bigint");
  return def.type === "date" || def.type === "bigint" || (def.type === "number" && def.coerce === true);
}

/** A copy of a JSON value, with a `Date` or a `bigint` wherever the schema wants one and the value spells one. */
export function revive(schema: $ZodType, value: unknown): unknown {
  const def = definitionOf(schema);
  switch (def.type) {
    case "date":
      return typeof value === "string" && (DATE_TIME.test(value) || regexes.date.test(value)) ? new Date(value) : value;
    case "bigint":
      if (Number.isInteger(value)) return BigInt(digitsOf(value as number));
      return typeof value === "string" && /^-?\d+$/.test(value) ? BigInt(value) : value;
    case "number":
      // Coercion would round it.
      return def.coerce && typeof value === "string" && isInexactNumber(value.trim()) ? Number.NaN : value;
    case "literal":
      return def.values.find((each) => typeof each === "bigint" && String(each) === String(value)) ?? value;
    case "union": {
      // What an option takes as it was written stays so: "007" is not 7n where a string will do.
      if (def.options.some((option) => outputOf(option, value))) return value;
      const taker = def.options.find((option) => outputOf(option, revive(option, value)));
      if (taker) return revive(taker, value);
    }
  }
  const wrapped = wrappedBy(schema);
  if (wrapped.length > 0) return wrapped.reduce((revived, inner) => revive(inner, revived), value);
  if (typeof value !== "object" || value === null || value instanceof Date) return value;
  const entries = Object.entries(value).map(([key, item]) => {
    const inner = schemaAt(def, key);
    return [key, inner ? revive(inner, item) : item];
  });
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

/** Undefined if the schema refuses the value, or is asynchronous. */
export function outputOf(schema: $ZodType, value: unknown): { data: unknown } | undefined {
  try {
    const parsed = safeParse(schema, value);
    return parsed.success ? parsed : undefined;
  } catch {
    return undefined;
  }
}
