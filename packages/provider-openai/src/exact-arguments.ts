import { findInexactNumber, isObject } from "@nonoka/core/internal";
import { parseExactJson } from "@nonoka/core/provider";

/** A call's arguments as text. Some servers send them as an object. */
export function argumentsText(written: unknown): string {
  return typeof written === "string" ? written : written ? JSON.stringify(written) : "";
}

/** As `JSON.parse`, but if that would round a number, arguments that came as an object become text with every digit. */
export function parseKeepingArguments(json: string): unknown {
  const value: unknown = JSON.parse(json);
  if (findInexactNumber(json) !== undefined) restoreArguments(value, parseExactJson(json));
  return value;
}

/** `exact` has the same shape as `rounded`, with a string of digits wherever a number was changed. */
function restoreArguments(rounded: unknown, exact: unknown): void {
  if (typeof rounded !== "object" || !rounded) return;
  for (const [key, value] of Object.entries(rounded)) {
    const twin: unknown = Reflect.get(exact as object, key);
    if (key === "arguments" && isObject(value)) Reflect.set(rounded, key, writeExactly(value, twin));
    else restoreArguments(value, twin);
  }
}

function writeExactly(rounded: unknown, exact: unknown): string {
  if (typeof rounded === "number" && typeof exact === "string") return exact;
  if (typeof rounded !== "object" || !rounded) return JSON.stringify(rounded);
  const members = Object.entries(rounded).map(([key, value]) => {
    const written = writeExactly(value, Reflect.get(exact as object, key));
    return Array.isArray(rounded) ? written : `${JSON.stringify(key)}:${written}`;
  });
  return Array.isArray(rounded) ? `[${members.join(",")}]` : `{${members.join(",")}}`;
}
