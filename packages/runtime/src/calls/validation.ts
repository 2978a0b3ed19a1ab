import type { SchemaDraft, Validator } from "@cfworker/json-schema";
import type { Capability, JsonSchema } from "@nonoka/core";
import {
  excerpt,
  findDroppedKeys,
  findInexactNumber,
  findJsonExcess,
  mapSchema,
  messageOf,
  parseWithZod,
  type Validation,
} from "@nonoka/core/internal";

type ZodSchema = NonNullable<Capability["parameters"]>;

const validators = new WeakMap<JsonSchema, Validator>();

/** Parses JSON text and checks it, with the zod schema if there is one. Never throws. */
export function validate(
  text: string,
  jsonSchema: JsonSchema,
  zodSchema: ZodSchema | undefined,
): Promise<Validation> | Validation {
  const excess = findJsonExcess(text);
  if (excess) return { fault: excess };
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    return { fault: `not valid JSON (${messageOf(error)})` };
  }
  const inexact = findInexactNumber(text);
  if (inexact) {
    return {
      fault: `the number ${excerpt(inexact, 40)} is too large to be passed on exactly. Write it as a string, if the schema allows one`,
    };
  }
  try {
    const checked = zodSchema ? parseWithZod(zodSchema, value) : checkJsonSchema(jsonSchema, value);
    return "then" in checked ? checked.catch(asFault) : checked;
  } catch (error) {
    return asFault(error);
  }
}

function asFault(error: unknown): Validation {
  return { fault: `the schema could not be applied (${messageOf(error)})` };
}

export function validateArguments(tool: Capability, text: string): Promise<Validation> | Validation {
  return /^\s*\{/.test(text)
    ? validate(text, schemaToCheck(tool), tool.parameters)
    : { fault: "they must be a JSON object" };
}

/** A misspelt key would silently give way to a default, and the tool would then act on a value that nobody chose. */
export function findDroppedFault(tool: Capability, text: string, output: unknown): string | undefined {
  return tool.parameters && describeDropped(tool, findDroppedKeys(tool.parameters, JSON.parse(text), { output }));
}

export function describeDropped(
  { inputSchema }: Pick<Capability, "inputSchema">,
  keys: readonly string[],
): string | undefined {
  if (keys.length === 0) return undefined;
  const listed = keys.slice(0, MAX_ERRORS_SHOWN).map((key) => `"${excerpt(key, 100)}"`);
  const known = Object.keys(inputSchema.properties ?? {}).join(", ");
  return `${listed.join(", ")} would be ignored. Correct or remove ${keys.length > 1 ? "them" : "it"}${known && ` (parameters: ${known})`}`;
}

/** As `validateArguments`, for arguments that a hook or a person has put in place of a call's own. */
export async function validateReplacement(tool: Capability, text: string, by: "hook" | "person"): Promise<Validation> {
  const parsed = await validateArguments(tool, text);
  // What a person writes is what they approve, even for a read.
  const mayDrop = by === "hook" && tool.execution.readOnly;
  const fault = "value" in parsed && !mayDrop && findDroppedFault(tool, text, parsed.value);
  return fault ? { fault } : parsed;
}

const withoutFormats = new WeakMap<JsonSchema, JsonSchema>();

/** A server may take more than its `format` says, and its patterns may be in another dialect than JavaScript's. */
function schemaToCheck({ inputSchema, checksOwnFormats }: Capability): JsonSchema {
  if (!checksOwnFormats) return inputSchema;
  const schema = withoutFormats.get(inputSchema) ?? mapSchema(inputSchema, withoutFormat);
  withoutFormats.set(inputSchema, schema);
  return schema;
}

/** With less to tell them apart, a value may fit two branches of a `oneOf`. */
function withoutFormat({ format: _, pattern: __, oneOf, ...rest }: JsonSchema): JsonSchema {
  return oneOf ? { anyOf: oneOf, ...rest } : rest;
}

/** The library is loaded at first use, since a program whose tools all use zod never needs it. */
async function addValidator(schema: JsonSchema): Promise<void> {
  const { Validator } = await import("@cfworker/json-schema");
  // The validator writes to its schema, and cannot take `undefined`.
  validators.set(schema, new Validator(JSON.parse(JSON.stringify(schema)), draftOf(schema), false));
}

function draftOf({ $schema }: JsonSchema): SchemaDraft {
  const uri = String($schema);
  if (uri.includes("draft-04")) return "4";
  if (/draft-0[67]/.test(uri)) return "7";
  return uri.includes("2019-09") ? "2019-09" : "2020-12";
}

const MAX_ERRORS_SHOWN = 10;
/** These only say that something below them failed. */
const CONTAINERS = ["properties", "items", "prefixItems", "$ref", "allOf", "false"];

function checkJsonSchema(schema: JsonSchema, value: unknown): Promise<Validation> | Validation {
  const validator = validators.get(schema);
  if (!validator) return addValidator(schema).then(() => checkJsonSchema(schema, value));
  const { valid, errors } = validator.validate(value);
  if (valid) return { value };
  const causes = errors.filter(({ keyword }) => !CONTAINERS.includes(keyword));
  const shown = (causes.length > 0 ? causes : errors).slice(0, MAX_ERRORS_SHOWN);
  return {
    fault: shown.map(({ instanceLocation, error }) => `${instanceLocation}: ${error.replace(/\.$/, "")}`).join("; "),
  };
}
