import { type $ZodType, safeParse, safeParseAsync, toJSONSchema, type util } from "zod/v4/core";
import type { JsonSchema } from "./json.js";

export type Validation = { value: unknown } | { fault: string };

const MAX_ISSUES_SHOWN = 10;

export function isZodSchema(schema: object): schema is $ZodType {
  return "_zod" in schema;
}

/** What a model must write to satisfy the schema: its input side, before defaults and transforms. */
export function jsonSchemaOf(schema: $ZodType): JsonSchema {
  const { $schema: _, ...rest } = toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return rest;
}

/** At once, unless the schema runs code of the user's, which may be asynchronous. */
export function parseWithZod(schema: $ZodType, value: unknown): Promise<Validation> | Validation {
  if (!runsUserCode.has(schema)) runsUserCode.set(schema, hasUserCode(schema, new Set()));
  return runsUserCode.get(schema)
    ? safeParseAsync(schema, value).then(toValidation)
    : toValidation(safeParse(schema, value));
}

const runsUserCode = new WeakMap<$ZodType, boolean>();
/** Kinds of schema and of check. */
const OPAQUE: readonly unknown[] = ["custom", "transform", "pipe", "lazy", "promise", "function"];

function hasUserCode(part: unknown, seen: Set<unknown>): boolean {
  if (typeof part !== "object" || part === null || seen.has(part)) return false;
  seen.add(part);
  const def: Record<string, unknown> = isZodSchema(part) ? { ...part._zod.def } : { ...part };
  const isOpaque = isZodSchema(part) && (OPAQUE.includes(def.type) || OPAQUE.includes(def.check));
  return isOpaque || Object.values(def).some((inner) => hasUserCode(inner, seen));
}

function toValidation(parsed: util.SafeParseResult<unknown>): Validation {
  if (parsed.success) return { value: parsed.data };
  const issues = parsed.error.issues.slice(0, MAX_ISSUES_SHOWN);
  return {
    fault: issues
      .map(({ path, message }) => (path.length > 0 ? `${path.map(String).join(".")}: ${message}` : message))
      .join("; "),
  };
}
