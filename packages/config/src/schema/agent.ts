import { isObject } from "@nonoka/core";
import { z } from "zod";
import {
  byKey,
  choose,
  count,
  data,
  duration,
  execution,
  flag,
  imported,
  importMap,
  keyword,
  list,
  model,
  numeric,
  retry,
  section,
  short,
  toggle,
  whole,
  word,
} from "./values.js";

/** `mcp:NAME` and `agent:NAME` are names in this file. Anything else is a module. */
function expandReference(text: string): object {
  const [, kind, target] = /^(mcp|agent):\s*(.*)$/.exec(text) ?? [];
  return kind ? { [kind]: target } : { import: text };
}

const tool = short(
  expandReference,
  byKey({
    import: importMap,
    mcp: section({ mcp: word }),
    agent: section({
      agent: word,
      name: word.optional(),
      description: word.optional(),
      needs_approval: flag.optional(),
    }),
    external: section({
      external: word,
      description: word,
      parameters: data.optional(),
      execution: execution.optional(),
      needs_approval: flag.optional(),
    }),
  }),
);

const evaluator = short(expandReference, byKey({ import: importMap, agent: section({ agent: word }) }));

const pattern = z.string().transform((source, ctx) => {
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
  in: list(plain).optional(),
  not_in: list(plain).optional(),
  matches: pattern.optional(),
});
const condition = z.preprocess(
  (value) => (isObject(value) ? value : { [Array.isArray(value) ? "in" : "eq"]: value }),
  comparisons,
);

const predicate = word.regex(
  /^[^<>=]+$/,
  `It must be conditions, as in { cents: { gt: 5000 } }, or "./file.ts:export".`,
);

const approvalRule = short(
  (text) => ({ tool: text }),
  section({
    tool: word,
    when: choose((value) => (typeof value === "string" ? predicate : z.record(z.string(), condition))).optional(),
    reason: word.optional(),
  }),
);

const argument = choose((value) =>
  isObject(value) ? section({ matches: pattern }).transform(({ matches }) => matches) : z.json(),
);
const call = { args: z.record(z.string(), argument).optional(), description: word.optional() };
const completionRule = short(
  (text) => ({ import: text }),
  byKey({
    import: importMap,
    tool_succeeded: section({ tool_succeeded: word, ...call }),
    command_passed: section({ command_passed: word, ...call }),
    paths_changed: section({ paths_changed: list(word), description: word.optional() }),
  }),
);

const contextStrategy = short(
  (text) => (/^summari[sz]e$/i.test(text) ? { summarise: {} } : { import: text }),
  byKey({
    import: importMap,
    summarise: section({ summarise: section({ model: list(model).optional(), instructions: word.optional() }) }),
  }),
);

const budget = choose((value) => (value === null ? z.null() : whole));

const shared = {
  description: word.optional(),
  model: list(model).optional(),
  system_prompt: choose((value) =>
    isObject(value) ? byKey({ import: section({ import: word }), file: section({ file: word }) }) : z.string(),
  ).optional(),
  tools: list(tool).optional(),
  output: choose((value) => (typeof value === "string" ? word : data)).optional(),
  max_output_repairs: whole.optional(),
  max_turns: budget.optional(),
  max_steps: budget.optional(),
  max_concurrency: count.optional(),
  max_tool_result_bytes: count.optional(),
  temperature: numeric(z.number()).optional(),
  max_tokens: count.optional(),
  default_retry: retry.optional(),
  default_timeout_ms: duration.optional(),
  runtime_limits: section({
    max_total_tokens: count.optional(),
    max_cost_usd: numeric(z.number().positive()).optional(),
    wall_timeout_ms: duration.optional(),
    model_timeout_ms: duration.optional(),
    max_context_tokens: count.optional(),
  }).optional(),
  approval: list(approvalRule).optional(),
  loop_detection: flag.optional(),
  context_strategy: contextStrategy.optional(),
  read_result: toggle(section({ page_bytes: count.optional() })).optional(),
  completion_contract: section({
    rules: list(completionRule),
    max_corrections: whole.optional(),
    enforcement: keyword(["strict", "advisory"]).optional(),
  }).optional(),
  reflection: section({ evaluate: evaluator, max_iterations: count.optional() }).optional(),
  verifier: section({ evaluate: evaluator, max_repairs: whole.optional() }).optional(),
  extensions: list(imported).optional(),
  skills: list(short((text) => ({ path: text }), section({ path: word, lazy: flag.optional() }))).optional(),
  memory: toggle(
    section({
      recall: flag.default(true),
      tools: flag.default(true),
      scope: choose((value) => (isObject(value) ? section({ import: word }) : word)).optional(),
      limit: count.optional(),
    }),
  ).optional(),
  metadata: data.optional(),
  tags: list(word).optional(),
};

export const agentSchema = section(shared);
export const namedAgentSchema = section({ name: word.default("agent"), ...shared });

export type AgentSpec = z.output<typeof agentSchema>;
export type ToolSpec = z.output<typeof tool>;
export type EvaluatorSpec = z.output<typeof evaluator>;
export type ApprovalSpec = z.output<typeof approvalRule>;
export type Condition = z.output<typeof condition>;
export type CompletionRuleSpec = z.output<typeof completionRule>;
