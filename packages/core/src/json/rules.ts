import * as z from "zod/mini";
import { isObject } from "./json.js";

/** A zod schema, with our own words for a value that does not fit it. */
export interface Rule {
  readonly schema: z.ZodMiniType;
  /** `path` leads from this rule's value to the fault. */
  explain(issue: z.core.$ZodIssue, path: readonly PropertyKey[]): string;
}

export const anyObject = z.custom(isObject);
export const anyFunction = z.custom((value) => typeof value === "function");

/** Whatever is wrong with the value, or inside it, `fault` is said. */
export function rule(schema: z.ZodMiniType, fault: string): Rule {
  return { schema, explain: () => fault };
}

export function optional({ schema, explain }: Rule): Rule {
  return { schema: z.optional(schema), explain };
}

/** An object with these fields and no others, since a misspelt one would silently be ignored. */
export function fields(
  rules: Readonly<Record<string, Rule>>,
  faults: { notAnObject: string; unknownKey(key: string, known: string): string },
): Rule {
  return {
    schema: z.strictObject(Object.fromEntries(Object.entries(rules).map(([key, { schema }]) => [key, schema]))),
    explain(issue, [key, ...rest]) {
      if (key !== undefined) return (rules[String(key)] as Rule).explain(issue, rest);
      if (issue.code !== "unrecognized_keys") return faults.notAnObject;
      return faults.unknownKey(String(issue.keys[0]), Object.keys(rules).join(", "));
    },
  };
}

/** What is wrong with the value, if anything. An unknown key comes first, since it is often why another is missing. */
export function findFault({ schema, explain }: Rule, value: unknown): string | undefined {
  const issues = z.safeParse(schema, value).error?.issues;
  const issue = issues?.find(({ code }) => code === "unrecognized_keys") ?? issues?.[0];
  return issue && explain(issue, issue.path);
}
