import { isDeepStrictEqual } from "node:util";
import { redact } from "@nonoka/core";
import { excerpt, isObject, sameArguments } from "@nonoka/core/internal";
import { encodeOutput } from "./encoding.js";
import type { PreparedCall } from "./prepared-call.js";
import type { CallScope } from "./scope.js";
import { validateArguments } from "./validation.js";
import type { WaitRequest } from "./wait.js";

const MAX_VALUES_LENGTH = 4000;

/**
 * An approval shows the values that the tool will get. They become the call's arguments, so that a default which is
 * computed, or changed by a deploy, stays as it was shown. A transform's output cannot be parsed a second time, and
 * whoever edits the call writes its input. There the input is shown, and the reason gives the output.
 */
export async function approvalWait(
  { control }: CallScope,
  { call, tool, text, args }: PreparedCall,
  reason: string | undefined,
): Promise<WaitRequest> {
  const wait: WaitRequest = { call, tool, kind: "approval", text, reason };
  const values = valuesOf(args) ?? text;
  if (sameArguments(values, text)) return wait;

  async function givesTheSame(candidate: string): Promise<boolean> {
    const parsed = await control.until(validateArguments(tool, candidate));
    return "value" in parsed && isDeepStrictEqual(parsed.value, args);
  }
  if (await givesTheSame(values)) return { ...wait, text: values, written: text };
  // Redacted while it is still data: a reason goes on into traces.
  const shown = excerpt(JSON.stringify(redact(JSON.parse(values))), MAX_VALUES_LENGTH);
  const told = { ...wait, reason: `${reason ?? ""}\nThe tool will get: ${shown}`.trim() };
  const completed = JSON.stringify(withDefaults(JSON.parse(text), JSON.parse(values)));
  return !sameArguments(completed, text) && (await givesTheSame(completed))
    ? { ...told, text: completed, written: text }
    : told;
}

function valuesOf(args: unknown): string | undefined {
  try {
    const { text, json } = encodeOutput(args);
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
