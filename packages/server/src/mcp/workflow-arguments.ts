import type { JsonSchema, Workflow } from "@nonoka/core";
import { mapSchema } from "@nonoka/core/internal";
import { z } from "zod";
import { validate } from "../http/input.js";
import type { Tool } from "./sdk.js";

type InputSchema = Tool["inputSchema"];

interface WorkflowArguments {
  schema: InputSchema;
  /** The workflow's input, from the arguments other than `requestId`. The Runner validates it. */
  inputOf(args: Record<string, unknown>): unknown;
}

const nothing = z.strictObject({});
const wrapped = z.strictObject({ input: z.unknown().optional() });

/** A tool takes an object. An input that is one gets `requestId` beside its fields, and any other goes under `input`. */
export function workflowArguments({ input }: Workflow, ofRequest: InputSchema): WorkflowArguments {
  function withRequestId(schema: Partial<InputSchema>): InputSchema {
    const properties = { ...schema.properties, ...ofRequest.properties };
    return { ...schema, type: "object", properties };
  }
  if (!input) return { schema: withRequestId({}), inputOf: (args) => void validate(nothing, args, "call") };

  let refersToItself = false;
  const moved = mapSchema(input.jsonSchema, (each): JsonSchema => {
    refersToItself ||= each.$ref === "#";
    const isLocal = typeof each.$ref === "string" && each.$ref.startsWith("#");
    return isLocal ? { ...each, $ref: `#/properties/input${String(each.$ref).slice(1)}` } : each;
  });
  const own = input.jsonSchema as Partial<InputSchema>;
  if (own.type === "object" && own.properties && !("requestId" in own.properties) && !refersToItself)
    return { schema: withRequestId(own), inputOf: (args) => args };
  return {
    schema: withRequestId({ properties: { input: moved }, required: ["input"] }),
    inputOf: (args) => validate(wrapped, args, "call").input,
  };
}
