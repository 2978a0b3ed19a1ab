import { isObject } from "@nonoka/core/internal";

/**
 * The JSON text of a call's input, from two readings of it. `parsed` knows which values were numbers, and `exact`, in
 * which a long number is a string, knows their digits.
 */
export function inputAsWritten(parsed: unknown, exact: unknown): string {
  if (typeof parsed === "number" && typeof exact === "string") return exact;
  if (Array.isArray(parsed) && Array.isArray(exact)) {
    return `[${parsed.map((item, at) => inputAsWritten(item, exact[at])).join(",")}]`;
  }
  if (!isObject(parsed) || !isObject(exact)) return JSON.stringify(parsed);
  const fields = Object.keys(parsed).map((key) => `${JSON.stringify(key)}:${inputAsWritten(parsed[key], exact[key])}`);
  return `{${fields.join(",")}}`;
}
