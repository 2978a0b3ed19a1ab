import { type $ZodErrorMap, type $ZodType, safeParse, safeParseAsync, toJSONSchema, type util } from "zod/v4/core";
import type { JsonSchema } from "./json.js";
import { definitionOf, findUnsatisfiable, inputSchemasOf, needsReviving, revive } from "./zod-inputs.js";

export type Validation = { value: unknown } | { fault: string };

const MAX_ISSUES_SHOWN = 10;

export function isZodSchema(schema: object): schema is $ZodType {
  return "_zod" in schema;
}

/** How a model writes the types that JSON lacks. */
const WRITTEN_AS: Readonly<Record<string, JsonSchema>> = {
  date: { type: "string", format: "date-time" },
  bigint: { type: "string", pattern: "^-?[0-9]+$" },
};

/**
 * What a model must write to satisfy the schema: its input side, before defaults and transforms. Throws if it demands
 * something that no JSON can give.
 */
export function jsonSchemaOf(schema: $ZodType): JsonSchema {
  const fault = findUnsatisfiable(schema);
  if (fault) throw new Error(fault);
  const inputs = inputSchemasOf(schema);
  const { $schema: _, ...rest } = toJSONSchema(schema, {
    io: "input",
    unrepresentable: "any",
    override({ zodSchema, jsonSchema }) {
      if (inputs.has(zodSchema)) Object.assign(jsonSchema, WRITTEN_AS[definitionOf(zodSchema).type]);
    },
  });
  return rest;
}

/** Parses a JSON value. It answers at once, unless the schema runs code of the user's, which may be asynchronous. */
export function parseWithZod(schema: $ZodType, value: unknown): Promise<Validation> | Validation {
  const { runsUserCode, revives } = traitsOf(schema);
  const [input, options] = revives ? [revive(schema, value), { error: explainDate }] : [value];
  return runsUserCode
    ? safeParseAsync(schema, input, options).then(toValidation)
    : toValidation(safeParse(schema, input, options));
}

const explainDate: $ZodErrorMap = (issue) =>
  issue.code === "invalid_type" && issue.expected === "date"
    ? "expected a date such as 2031-03-04, or a time with its zone such as 2031-03-04T10:00:00Z"
    : undefined;

interface Traits {
  runsUserCode: boolean;
  revives: boolean;
}

const traits = new WeakMap<$ZodType, Traits>();

function traitsOf(schema: $ZodType): Traits {
  let known = traits.get(schema);
  if (!known) {
    known = { runsUserCode: hasUserCode(schema, new Set()), revives: [...inputSchemasOf(schema)].some(needsReviving) };
    traits.set(schema, known);
  }
  return known;
}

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
