import { type Agent, type Json, type JsonObject, NonokaError, type Workflow } from "@nonoka/core";
import { argumentsText, isObject, isWorkflow, messageOf, parseWithZod, type Validation } from "@nonoka/core/internal";
import { toStoredValue } from "../../calls/completed-values.js";
import type { RunRequest } from "../contract/program.js";

const MAX_INPUT_CHARACTERS = 32 * 1024 * 1024;

export function workflowRequest(flow: Agent, input: unknown, metadata: JsonObject | undefined): RunRequest {
  if (!isWorkflow(flow)) throw new NonokaError("invalid_workflow", "runWorkflow takes a workflow from workflow().");
  return {
    paradigm: "workflow",
    input: asJson(flow, input),
    metadata: metadata && JSON.parse(JSON.stringify(metadata)),
  };
}

/** The input as it is stored: checked, and with its defaults written in, so that every replay gets the same. */
export async function storedInput(flow: Workflow, given: unknown): Promise<Json | undefined> {
  const input = asJson(flow, given);
  if (!flow.input) {
    if (input === undefined || input === null || (isObject(input) && Object.keys(input).length === 0)) return undefined;
    throw invalid(flow, "it takes none. Give the workflow an input schema");
  }
  const { schema } = flow.input;
  const stored = await (input === undefined
    ? parseWithZod(schema, undefined)
    : toStoredValue(schema, input, "refused"));
  if ("fault" in stored) throw invalid(flow, stored.fault);
  if ("json" in stored) return stored.json;
  return stored.value === undefined ? undefined : storedInput(flow, stored.value).catch(() => undefined);
}

/** From a copy, since the body may change what it is given. */
export async function parseInput({ input }: Workflow, stored: Json | undefined): Promise<Validation> {
  try {
    return input ? await parseWithZod(input.schema, structuredClone(stored)) : { value: undefined };
  } catch (error) {
    return { fault: messageOf(error) };
  }
}

function asJson(flow: Workflow, input: unknown): Json | undefined {
  let text: string | undefined;
  try {
    text = argumentsText(input);
  } catch (error) {
    throw invalid(flow, `it is not JSON (${messageOf(error)})`);
  }
  if (text === undefined) return undefined;
  if (text.length > MAX_INPUT_CHARACTERS)
    throw invalid(flow, "it is over the limit of 32 MB. Pass an id, and read the rest in a step");
  return JSON.parse(text);
}

function invalid({ name }: Workflow, fault: string): NonokaError {
  return new NonokaError("invalid_input", `The input does not fit workflow "${name}": ${fault}.`);
}
