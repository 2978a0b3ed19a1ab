import { type $ZodType, type $ZodTypes, safeParse } from "zod/v4/core";

/** The schemas that may apply at one place in a value. `isTransformed`: the output need not have the input's shape. */
interface Candidates {
  schemas: $ZodTypes["_zod"]["def"][];
  isTransformed: boolean;
  /** Pipes, such as `z.preprocess`, whose second stage is a schema that can drop keys too. */
  stages: { in: $ZodType; out: $ZodType }[];
}

/**
 * The paths of the keys that a zod schema silently leaves out, such as `curency` where it knows `currency`. With the
 * parsed `output`, it also finds a key that only another branch of a union knows. `isOpaque` values are not looked into.
 */
export function findDroppedKeys(
  schema: $ZodType,
  input: unknown,
  { output, isOpaque }: { output?: unknown; isOpaque?: (value: object) => boolean },
): string[] {
  const dropped: string[] = [];
  function walk(schemas: readonly $ZodType[], value: unknown, parsed: unknown, path: string): void {
    // Text counts, since a first stage may parse it.
    if (typeof value === "object" ? value === null || isOpaque?.(value) : typeof value !== "string") return;
    const candidates: Candidates = { schemas: [], isTransformed: false, stages: [] };
    for (const each of schemas) unwrap(each, candidates);
    // Before the plan runs, what a first stage would make of a ref is not known.
    if (!isOpaque)
      for (const { in: first, out } of candidates.stages) walk([out], outputOf(first, value), undefined, path);
    if (typeof value === "string" || candidates.schemas.some(({ type }) => TAKES_ANY_KEY.includes(type))) return;
    const kept = !candidates.isTransformed && typeof parsed === "object" && parsed !== null ? parsed : undefined;
    // A value of the wrong type is for the schema to refuse.
    const containers = candidates.schemas.filter(({ type }) => (Array.isArray(value) ? LISTS : MAPS).includes(type));
    for (const [key, item] of containers.length > 0 ? Object.entries(value as object) : []) {
      const inner = containers.flatMap((def) => schemaAt(def, key) ?? []);
      if (inner.length === 0 || (kept && !Object.hasOwn(kept, key))) dropped.push(path + key);
      else walk(inner, item, kept && Reflect.get(kept, key), `${path}${key}.`);
    }
  }
  walk([schema], input, output, "");
  return [...new Set(dropped)];
}

const TAKES_ANY_KEY: readonly string[] = ["any", "unknown", "custom", "transform"];
const LISTS: readonly string[] = ["array", "tuple"];
const MAPS: readonly string[] = ["object", "record"];

function unwrap(schema: $ZodType, into: Candidates): void {
  const { def } = (schema as $ZodTypes)._zod;
  // A record's key schema can rename its keys.
  if (def.type === "pipe" || def.type === "catch" || def.type === "record") into.isTransformed = true;
  if (def.type === "pipe" && def.out._zod.def.type !== "transform") into.stages.push(def);
  if ("innerType" in def) unwrap(def.innerType, into);
  else if (def.type === "pipe") unwrap(def.in, into);
  else if (def.type === "lazy") unwrap(def.getter(), into);
  else if (def.type === "union") for (const option of def.options) unwrap(option, into);
  else if (def.type === "intersection") for (const side of [def.left, def.right]) unwrap(side, into);
  else into.schemas.push(def);
}

function schemaAt(def: Candidates["schemas"][number], key: string): $ZodType | null | undefined {
  if (def.type === "object") return Object.hasOwn(def.shape, key) ? def.shape[key] : def.catchall;
  if (def.type === "tuple") return def.items[Number(key)] ?? def.rest;
  if (def.type === "record") return def.valueType;
  return def.type === "array" ? def.element : undefined;
}

function outputOf(schema: $ZodType, value: unknown): unknown {
  try {
    return safeParse(schema, value).data;
  } catch {
    // It is asynchronous.
    return undefined;
  }
}
