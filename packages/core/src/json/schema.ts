import { type $ZodType, safeParseAsync, toJSONSchema, type util } from "zod/v4/core";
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

export function parseWithZod(schema: $ZodType, value: unknown): Promise<Validation> {
  return safeParseAsync(schema, value).then(toValidation);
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
