import type { JsonSchema, MediaPart, ModelRequest, ToolDefinition } from "@nonoka/core";
import { strictSchema, toolParameters } from "@nonoka/core/provider";
import type { Dialect } from "./dialect.js";

const ENFORCED = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minItems", "maxItems"];
const MAX_CACHE_KEY_LENGTH = 64;

export const IMAGE_TYPE = /^image\/(png|jpeg|gif|webp)$/;

/** Strict where the schema allows it. Without an object at its root, a schema cannot be sent at all. */
export function schemaFormat(schema: JsonSchema): { name: string; schema: JsonSchema; strict: boolean } | undefined {
  if (schema.type !== "object" || schema.anyOf || schema.oneOf || schema.allOf) return undefined;
  const strict = strictSchema(schema, ENFORCED);
  return strict?.optionalProperties === 0
    ? { name: "output", schema: strict.schema, strict: true }
    : { name: "output", schema: { properties: {}, ...schema }, strict: false };
}

export function functionOf({ name, description, inputSchema }: ToolDefinition): {
  name: string;
  description: string;
  parameters: JsonSchema;
} {
  return { name, description, parameters: toolParameters(inputSchema) };
}

/** Other servers may refuse a field that they do not know. */
export function cacheKeyOf(request: ModelRequest, dialect: Dialect): string | undefined {
  return dialect.official ? request.cacheKey?.slice(-MAX_CACHE_KEY_LENGTH) : undefined;
}

export function urlOf({ url, mediaType, data }: MediaPart): string {
  return url ?? `data:${mediaType};base64,${data}`;
}

/** Neither protocol has a flag for a failed call. */
export function resultText(text: string, isError: boolean | undefined): string {
  return isError && !/^error\b/i.test(text) ? `Error: ${text}` : text;
}
