import type { z } from "zod";
import type { Place } from "../file/place.js";
import { suggest } from "../file/suggest.js";

const KINDS: Readonly<Record<string, string>> = {
  string: "text. Put quotes around it",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list, such as [a, b]",
  object: "a map of keys and values",
  record: "a map of keys and values",
};

/** Reports one mistake. A misspelt key comes first, since it explains why another is missing. */
export function parseWith<Schema extends z.ZodType>(schema: Schema, value: unknown, place: Place): z.output<Schema> {
  const parsed = schema.safeParse(value, { error: describeIssue });
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  const unknown = issues.find((issue) => issue.code === "unrecognized_keys");
  if (unknown) throw place.at(...unknown.path, ...unknown.keys.slice(0, 1)).error(unknown.message);
  const [{ path, message }] = issues as [z.core.$ZodIssue];
  place.at(...path).requireVariables();
  throw place.at(...path).error(message);
}

/** Never repeats a value, which may be a secret. */
export function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return "This key is required. Add it.";
  switch (issue.code) {
    case "invalid_type":
      if (issue.input === null || issue.input === "") return "This key has no value. Give it one, or remove it.";
      return `It must be ${KINDS[issue.expected] ?? issue.expected}.`;
    case "invalid_value":
      return `It must be one of: ${issue.values.join(", ")}.`;
    case "too_small":
      if (issue.origin === "string" || issue.origin === "array") return "It is empty. Fill it in, or remove it.";
      return `It must be ${issue.inclusive ? "at least" : "above"} ${issue.minimum}.`;
    case "too_big":
      return `It must be at most ${issue.maximum}.`;
    case "invalid_key":
      return issue.issues[0]?.message;
    case "unrecognized_keys": {
      const { shape } = issue.inst as z.ZodObject;
      return `This key is unknown. ${suggest(issue.keys[0] ?? "", Object.keys(shape), "Keys here")}`;
    }
    default:
      return undefined;
  }
}
