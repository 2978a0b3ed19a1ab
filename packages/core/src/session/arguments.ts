import { parseExactJson } from "../json/exact-numbers.js";
import { canonicalJson } from "../json/json.js";
import { findJsonExcess } from "../json/json-size.js";

/** A call's arguments as a value, or their raw text if they are not JSON or are nested too deep. */
export function argumentsOf(call: { arguments: string }): unknown {
  if (findJsonExcess(call.arguments)) return call.arguments;
  try {
    return parseExactJson(call.arguments);
  } catch {
    return call.arguments;
  }
}

/** Arguments that code gave, as a model would have written them. */
export function argumentsText(args: unknown): string {
  try {
    return JSON.stringify(args);
  } catch {
    // Only now, since a replacer makes it several times slower.
    return JSON.stringify(args, (_, value: unknown) => (typeof value === "bigint" ? String(value) : value));
  }
}

/** The same text for the same arguments, however they are spelt. */
export function canonicalArguments(text: string): string {
  return canonicalJson(argumentsOf({ arguments: text }));
}

export function sameArguments(a: string, b: string): boolean {
  return a === b || canonicalArguments(a) === canonicalArguments(b);
}
