import { isDeepStrictEqual } from "node:util";
import type { Awaitable, Capability, Json } from "@nonoka/core";
import {
  argumentsText,
  findDroppedKeys,
  isObject,
  messageOf,
  sameArguments,
  type Validation,
} from "@nonoka/core/internal";
import { encodeOutput } from "./encoding.js";
import { describeDropped, validate } from "./validation.js";

/** `output`: what the schema makes of the text, as JSON, where the text cannot simply be that. */
interface Completed {
  text: string;
  output?: string;
}

/**
 * Text that parses to `value` again, with the defaults written in, so that one which is computed, or changed by a
 * deploy, stays as it is now. A transform's output cannot be parsed a second time, so there the input is kept.
 */
export async function completeText(
  text: string,
  value: unknown,
  parse: (text: string) => Awaitable<Validation>,
): Promise<Completed> {
  const output = asJson(value) ?? text;
  if (sameArguments(output, text)) return { text };

  async function givesTheSame(candidate: string): Promise<boolean> {
    const parsed = await parse(candidate);
    return "value" in parsed && isDeepStrictEqual(parsed.value, value);
  }
  if (await givesTheSame(output)) return { text: output };
  const completed = JSON.stringify(withDefaults(JSON.parse(text), JSON.parse(output)));
  return { text: !sameArguments(completed, text) && (await givesTheSame(completed)) ? completed : text, output };
}

/** Checks a value that is to be stored now and parsed later, and gives it as JSON with its defaults written in. */
export async function toStoredValue(
  schema: NonNullable<Capability["parameters"]>,
  given: unknown,
  unknownKeys: "refused" | "dropped",
): Promise<{ json: Json } | { fault: string }> {
  try {
    const text: string | undefined = argumentsText(given);
    if (text === undefined) return { fault: "there is none. Give {} if there is nothing to say" };
    const parse = (candidate: string): Awaitable<Validation> => validate(candidate, {}, schema);
    const parsed = await parse(text);
    if ("fault" in parsed) return parsed;
    const dropped = unknownKeys === "refused" && findDroppedKeys(schema, JSON.parse(text), { output: parsed.value });
    const fault = dropped && describeDropped({ inputSchema: {} }, dropped);
    return fault ? { fault } : { json: JSON.parse((await completeText(text, parsed.value, parse)).text) };
  } catch (error) {
    return { fault: `it is not JSON (${messageOf(error)})` };
  }
}

function asJson(value: unknown): string | undefined {
  try {
    const { text, json } = encodeOutput(value);
    return json ? text : JSON.stringify(text);
  } catch {
    return undefined;
  }
}

/** The input, with the keys that only the output has. */
function withDefaults(input: unknown, output: unknown): unknown {
  if (Array.isArray(input) && Array.isArray(output)) return input.map((item, at) => withDefaults(item, output[at]));
  if (!isObject(input) || !isObject(output)) return input;
  const given = Object.entries(input).map(([key, value]) => [key, withDefaults(value, output[key])]);
  return { ...output, ...Object.fromEntries(given) };
}
