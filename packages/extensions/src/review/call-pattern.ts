import { type FinishedCall, type Json, NonokaError } from "@nonoka/core";
import { canonicalJson, isObject, own } from "@nonoka/core/internal";

/** Each argument that is named must equal its value or match its RegExp. A function decides for itself. */
export type ArgsPattern =
  Readonly<Record<string, Json | RegExp>> | ((args: Readonly<Record<string, unknown>>) => boolean);

export interface CallPattern {
  matches(call: FinishedCall): boolean;
  /** The calls in words, for the model. */
  readonly text: string;
}

export function callPattern(tool: string | { name: string } | undefined, args: ArgsPattern | undefined): CallPattern {
  const name = typeof tool === "string" ? tool : tool?.name;
  if (tool !== undefined && !name) throw new NonokaError("invalid_argument", "A rule takes a tool, or a tool's name.");
  if (args !== undefined && typeof args !== "function" && (!isObject(args) || args instanceof RegExp)) {
    throw new NonokaError(
      "invalid_argument",
      `A rule's "args" names arguments, as in { command: "npm test" }, or is a function of them.`,
    );
  }
  const wanted = Object.entries(typeof args === "object" ? args : {}).map(([key, value]) =>
    value instanceof RegExp ? `${key} matching ${value}` : `${key} ${JSON.stringify(value)}`,
  );
  return {
    matches: (call) => (!name || call.tool === name) && (!args || argsMatch(args, call.args)),
    text: `${name ? `a call of ${name}` : "a command"}${wanted.length > 0 ? ` with ${wanted.join(" and ")}` : ""}`,
  };
}

function argsMatch(pattern: ArgsPattern, args: unknown): boolean {
  if (!isObject(args)) return false;
  if (typeof pattern === "function") return pattern(args);
  return Object.entries(pattern).every(([key, wanted]) => {
    const given = own(args, key);
    // Unlike `test`, `search` keeps no position in a global RegExp.
    if (wanted instanceof RegExp) return typeof given === "string" && given.search(wanted) >= 0;
    return canonicalJson(given) === canonicalJson(wanted);
  });
}
