import { type $ZodIssue, type $ZodType, toJSONSchema } from "zod/v4/core";
import type { JsonSchema } from "./json.js";

export function isZodSchema(schema: object): schema is $ZodType {
  return "_zod" in schema;
}

/** What a model must write to satisfy the schema: its input side, before defaults and transforms. */
export function jsonSchemaOf(schema: $ZodType): JsonSchema {
  const { $schema: _, ...rest } = toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return rest;
}

const MAX_ISSUES_SHOWN = 10;

export function describeIssues(issues: readonly $ZodIssue[]): string {
  return issues
    .slice(0, MAX_ISSUES_SHOWN)
    .map(({ path, message }) => (path.length > 0 ? `${path.map(String).join(".")}: ${message}` : message))
    .join("; ");
}
