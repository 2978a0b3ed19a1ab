import { findPartFault, isObject } from "@nonoka/core/internal";
import { z } from "zod";
import { suggest } from "../file/suggest.js";
import {
  asKeyword,
  byKey,
  choose,
  count,
  data,
  flag,
  keyword,
  list,
  model,
  numeric,
  scalar,
  section,
  short,
  whole,
  word,
} from "./values.js";

const text = z.string().regex(/\S/, "It is empty. Fill it in, or remove it.");
const fraction = numeric(z.number().min(0).max(1));
const part = z.custom<never>((value) => !findPartFault(value), {
  error: ({ input }) => `It cannot be sent: ${findPartFault(input)}.`,
});
const content = choose((value) => (Array.isArray(value) ? z.array(part).min(1) : text));
/** A key with nothing after it is more likely unfinished than a check for null. */
const value = z.json().refine((given) => given !== null, "This key has no value. Give it one, or remove it.");

const call = short((tool) => ({ tool }), section({ tool: word, args: data.optional() }));
const effectCount = choose((given) =>
  isObject(given) ? section({ min: whole.optional(), max: whole.optional() }) : whole,
);
const SCORERS = {
  exact: section({ exact: value.optional() }),
  contains: section({ contains: choose((given) => (isObject(given) ? data : list(text, 1))).optional() }),
  calls: section({
    calls: z.preprocess((given) => (typeof given === "string" ? [given] : given), z.array(call)),
    match: keyword(["strict", "unordered", "subset", "superset"]).optional(),
  }),
  effects: section({ effects: z.record(word, effectCount) }),
  max_cost_usd: section({ max_cost_usd: numeric(z.number().min(0)) }),
  judge: section({ judge: text, model: model.optional(), name: word.optional() }),
  import: section({ import: word, options: data.optional(), at_least: fraction.optional() }),
};
const anyScorer = byKey(SCORERS);
const scorer = choose((given) => {
  const name = asKeyword(given);
  if (name === "exact" || name === "contains") return z.preprocess(() => ({ [name]: undefined }), anyScorer);
  if (typeof given === "string" && /[./:]/.test(given)) return short((path) => ({ import: path }), anyScorer);
  const first = isObject(given) ? Object.keys(given)[0] : undefined;
  const isKnown = isObject(given) && Object.keys(given).some((key) => Object.hasOwn(SCORERS, key));
  if (isKnown || (first === undefined && typeof given !== "string")) return anyScorer;
  if (typeof name === "string" && Object.hasOwn(SCORERS, name))
    return z.never({ error: `It needs a value: write "${name}: …".` });
  return z.never({
    error: `There is no such scorer. ${suggest(first ?? String(given), Object.keys(SCORERS), "Scorers")}`,
  });
});

export const caseSchema = section({
  id: scalar.pipe(word),
  prompt: content.optional(),
  history: z.array(section({ role: keyword(["user", "assistant"]), content: text })).optional(),
  follow_ups: list(content).optional(),
  user: short(
    (instructions) => ({ instructions }),
    section({ instructions: text, model: model.optional(), max_turns: count.optional() }),
  ).optional(),
  expected: value.optional(),
  tools: z
    .array(
      section({
        tool: word,
        args: data.optional(),
        result: z.json().optional(),
        attachments: z.array(part).optional(),
        error: text.optional(),
        rejected: z.union([flag, text]).optional(),
      }).refine(
        ({ result, error }) => result === undefined || error === undefined,
        `Give "result" or "error", not both.`,
      ),
    )
    .optional(),
  scorers: list(scorer).default([]),
  owner: scalar.pipe(word).optional(),
  tenant: scalar.pipe(word).optional(),
});

/** A case, or the path of a file of cases. */
const cases = list(
  choose((given) => (typeof given === "string" ? word : caseSchema)),
  1,
);
const settings = section({
  name: scalar.pipe(word.max(100)).optional(),
  agent: word.optional(),
  trials: numeric(z.int().min(1).max(1000)).optional(),
  concurrency: count.optional(),
  live: choose((given) =>
    typeof given === "boolean" || /^(true|false)$/.test(String(asKeyword(given))) ? flag : list(word),
  ).optional(),
  crashes: flag.optional(),
  min_pass_rate: fraction.optional(),
  scorers: list(scorer).default([]),
  cases,
});

/** Settings with their cases, or a bare list of cases. */
export const evalSchema = choose((given) => (Array.isArray(given) ? cases : settings));

export type CaseSpec = z.output<typeof caseSchema>;
export type ScorerSpec = z.output<typeof anyScorer>;
export type EvalSettings = Omit<z.output<typeof settings>, "cases">;
