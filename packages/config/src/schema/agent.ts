import { isObject, REASONING_EFFORTS } from "@nonoka/core/internal";
import { z } from "zod";
import { condition, pattern } from "./conditions.js";
import {
  byKey,
  choose,
  count,
  data,
  duration,
  execution,
  expiresIn,
  flag,
  imported,
  importMap,
  keyword,
  list,
  model,
  needsApproval,
  numeric,
  retry,
  section,
  short,
  toggle,
  whole,
  word,
} from "./values.js";

/** `mcp:NAME`, `agent:NAME` and `workflow:NAME` are names in this file. Anything else is a module. */
function expandReference(text: string): object {
  const [, kind, target] = /^(mcp|agent|workflow):\s*(.*)$/.exec(text) ?? [];
  return kind ? { [kind]: target } : { import: text };
}

const SCHEMA_KEYS = ["type", "properties", "$ref", "anyOf", "oneOf", "allOf", "enum", "const"];

/** A map of fields is a valid JSON Schema too: one that accepts anything. */
const jsonSchema = data.refine(
  (schema) => Object.keys(schema).length === 0 || SCHEMA_KEYS.some((key) => key in schema),
  "It must be a JSON Schema, such as { type: object, properties: { id: { type: string } } }.",
);

/** Text, where a path would silently be taken for the text itself. */
function notAPath(text: z.ZodString, fix: string): z.ZodType<string> {
  const path = /^(\.\.?\/\S+|\S+\.(md|txt|[cm]?[jt]s:\S+))$/;
  return text.refine(
    (value) => !path.test(value.trim()),
    `This is a path, which would be taken as text. Write ${fix}.`,
  );
}

const importOnly = section({ import: word });
const prompt = choose((value) =>
  isObject(value)
    ? byKey({ import: importOnly, file: section({ file: word }) })
    : notAPath(z.string(), "{ file: ./prompt.md } or { import: ./file.ts:name }"),
);
const output = choose((value) => {
  if (isObject(value) && "import" in value) return importOnly.transform((spec) => spec.import);
  return typeof value === "string" ? word : jsonSchema;
});
const scope = choose((value) => (isObject(value) ? importOnly : notAPath(word, "{ import: ./file.ts:name }")));

export const toolSchema = short(
  expandReference,
  byKey({
    import: importMap,
    mcp: section({ mcp: word }),
    agent: section({
      agent: word,
      name: word.optional(),
      description: word.optional(),
      needs_approval: needsApproval.optional(),
    }),
    workflow: section({
      workflow: word,
      name: word.optional(),
      description: word.optional(),
      needs_approval: needsApproval.optional(),
      background: flag.optional(),
    }),
    external: section({
      external: word,
      description: word,
      parameters: jsonSchema.optional(),
      execution: execution.optional(),
      needs_approval: needsApproval.optional(),
      by: word.optional(),
      expires_in: expiresIn.optional(),
    }),
  }),
);

const evaluator = short(expandReference, byKey({ import: importMap, agent: section({ agent: word }) }));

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
    by: word.optional(),
    expires_in: expiresIn.optional(),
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

const toolChoice = choose((value) =>
  isObject(value)
    ? section({ tool: word })
    : keyword(["auto", "none", "required"], "It must be auto, none, required or { tool: NAME }."),
);

const shared = {
  description: word.optional(),
  model: list(model).optional(),
  system_prompt: prompt.optional(),
  tools: list(toolSchema).optional(),
  handoffs: list(short((text) => text.replace(/^agent:/, ""), word)).optional(),
  max_handoffs: count.optional(),
  ask_user: toggle(
    section({ name: word.optional(), description: word.optional(), expires_in: expiresIn.optional() }),
  ).optional(),
  output: output.optional(),
  max_output_repairs: whole.optional(),
  max_turns: budget.optional(),
  max_steps: budget.optional(),
  max_concurrency: count.optional(),
  max_tool_result_bytes: count.optional(),
  temperature: numeric(z.number()).optional(),
  max_tokens: count.optional(),
  reasoning_effort: keyword(REASONING_EFFORTS).optional(),
  tool_choice: toolChoice.optional(),
  provider_options: z.record(z.string(), data).optional(),
  vendor_tools: z.record(z.string(), list(data)).optional(),
  default_retry: retry.optional(),
  default_timeout_ms: duration.optional(),
  runtime_limits: section({
    max_total_tokens: count.optional(),
    max_cost_usd: numeric(z.number().positive()).optional(),
    wall_timeout_ms: duration.optional(),
    model_timeout_ms: duration.optional(),
    max_context_tokens: count.optional(),
    max_media_bytes: count.optional(),
  }).optional(),
  approval: list(approvalRule).optional(),
  loop_detection: flag.optional(),
  context_strategy: contextStrategy.optional(),
  read_result: toggle(section({ page_bytes: count.optional() })).optional(),
  completion_contract: section({
    rules: list(completionRule, 1),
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
      scope: scope.optional(),
      limit: count.optional(),
    }),
  ).optional(),
  metadata: data.optional(),
  tags: list(word).optional(),
};

export const agentSchema = section(shared);
export const namedAgentSchema = section({ name: word.default("agent"), ...shared });

export type AgentSpec = z.output<typeof agentSchema>;
export type ToolSpec = z.output<typeof toolSchema>;
export type EvaluatorSpec = z.output<typeof evaluator>;
export type ApprovalSpec = z.output<typeof approvalRule>;
export type CompletionRuleSpec = z.output<typeof completionRule>;
