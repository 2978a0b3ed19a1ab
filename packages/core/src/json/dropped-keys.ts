import type { $ZodType, $ZodTypes } from "zod/v4/core";
import { definitionOf, outputOf, schemaAt } from "./zod-inputs.js";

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
    let candidates = candidatesOf(schemas, undefined);
    // Before a plan runs, what a schema would make of a ref is not known.
    if (!isOpaque)
      for (const { in: first, out } of candidates.stages) walk([out], outputOf(first, value)?.data, undefined, path);
    const kept = !candidates.isTransformed && typeof parsed === "object" && parsed !== null ? parsed : undefined;
    // With no output to go by, only parsing tells which branch of a union took the value.
    if (!kept && !isOpaque && typeof value === "object" && candidates.schemas.length > 1)
      candidates = candidatesOf(schemas, value as object);
    if (typeof value === "string" || candidates.schemas.some(({ type }) => TAKES_ANY_KEY.includes(type))) return;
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

/** Given a `value`, it takes only the branch of each union that accepts it. */
function candidatesOf(schemas: readonly $ZodType[], value: object | undefined): Candidates {
  const found: Candidates = { schemas: [], isTransformed: false, stages: [] };
  const queue = [...schemas];
  for (const schema of queue) {
    const def = definitionOf(schema);
    // A record's key schema can rename its keys.
    if (def.type === "pipe" || def.type === "catch" || def.type === "record") found.isTransformed = true;
    if (def.type === "pipe" && def.out._zod.def.type !== "transform") found.stages.push(def);
    if ("innerType" in def) queue.push(def.innerType);
    else if (def.type === "pipe") queue.push(def.in);
    else if (def.type === "lazy") queue.push(def.getter());
    else if (def.type === "intersection") queue.push(def.left, def.right);
    else if (def.type !== "union") found.schemas.push(def);
    else {
      const taken = value && def.options.find((option) => outputOf(option, value));
      queue.push(...(taken ? [taken] : def.options));
    }
  }
  return found;
}
