import type { JsonSchema, MediaPart, ModelRequest, ToolDefinition } from "@nonoka/core";
import { outputFormat, strictSchema, toolParameters, withEveryPropertyRequired } from "@nonoka/core/provider";
import type { Dialect } from "./dialect.js";
import { omitsFormat } from "./optional-parameters.js";

const ENFORCED = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minItems", "maxItems"];
const MAX_CACHE_KEY_LENGTH = 64;

export const IMAGE_TYPE = /^image\/(png|jpeg|gif|webp)$/;

type SchemaFormat = { name: string; schema: JsonSchema; strict: boolean };

/** The system prompt and the output format. Once a server has refused the format, the schema goes in the prompt. */
export function promptAndFormat(
  request: ModelRequest,
  { capabilities }: Dialect,
): { system: string | undefined; format?: SchemaFormat | undefined } {
  return outputFormat(request, capabilities, (schema) => (omitsFormat(request) ? undefined : schemaFormat(schema)));
}

/** Strict where the schema allows it. Without an object at its root, a schema cannot be sent at all. */
function schemaFormat(schema: JsonSchema): SchemaFormat | undefined {
  if (schema.type !== "object" || hasVariants(schema)) return undefined;
  const strict = strictSchema(schema, ENFORCED);
  return strict?.optionalProperties === 0
    ? { name: "output", schema: strict.schema, strict: true }
    : { name: "output", schema: { properties: {}, ...schema }, strict: false };
}

/** A tool as a function. It is strict if it asks to be and its schema allows that. */
export function functionOf(
  { name, description, inputSchema, strict }: ToolDefinition,
  warnings: string[],
): { name: string; description: string; parameters: JsonSchema; strict?: true } {
  const parameters = toolParameters(inputSchema);
  if (!strict) return { name, description, parameters };
  const closed = hasVariants(inputSchema) ? undefined : strictSchema(parameters, ENFORCED);
  const enforced = closed && withEveryPropertyRequired(closed.schema);
  if (enforced) return { name, description, parameters: enforced, strict: true };
  warnings.push(
    `The tool "${name}" is sent without strict. The server cannot enforce a record, a tuple, a value of any type, a union at the root, or a property that is both optional and nullable.`,
  );
  return { name, description, parameters };
}

function hasVariants({ anyOf, oneOf, allOf }: JsonSchema): boolean {
  return Boolean(anyOf || oneOf || allOf);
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
