import { isObject } from "@nonoka/core/internal";
import { z } from "zod";
import { choose, list, numeric, section } from "./values.js";

const LOOKS_LIKE_A_TEST = /^\s*([<>]|[!=]=)|\*/;

export const pattern = z
  .string()
  .refine((source) => !/^\/\^|\$\/[a-z]*$/.test(source), "Write the regular expression with no slashes around it.")
  .transform((source, ctx) => {
    try {
      return new RegExp(source);
    } catch {
      ctx.addIssue("It must be a regular expression.");
      return z.NEVER;
    }
  });

const plain = z.union([z.string(), z.number(), z.boolean()], "It must be text, a number, true or false.");
const bound = numeric(z.number()).optional();

const comparisons = section({
  eq: plain.optional(),
  ne: plain.optional(),
  gt: bound,
  gte: bound,
  lt: bound,
  lte: bound,
  in: list(plain, 1).optional(),
  not_in: list(plain).optional(),
  matches: pattern.optional(),
}).refine(
  ({ gt = -Infinity, gte = -Infinity, lt = Infinity, lte = Infinity }) =>
    Math.max(gt, gte) < lt && gt < lte && gte <= lte,
  "No number is within all of these bounds. For either one or the other, write two rules.",
);

/** Taken as it stands, `"> 5000"` or `"/etc/*"` would equal no argument, and so let every call through. */
const bare = z
  .unknown()
  .refine(
    (value) => ![value].flat().some((item) => typeof item === "string" && LOOKS_LIKE_A_TEST.test(item)),
    `A bare value must be equal as it stands. Write { gt: 5000 } or { matches: "^/etc/" }, or { eq } for this very text.`,
  )
  .transform((value): unknown => ({ [Array.isArray(value) ? "in" : "eq"]: value }))
  .pipe(comparisons);

export const condition = choose((value) => (isObject(value) ? comparisons : bare));
export type Condition = z.output<typeof comparisons>;
