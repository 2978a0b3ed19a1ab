import { NonokaError } from "../errors/nonoka-error.js";
import { isObject, own } from "../json/json.js";
import { isZodSchema } from "../json/schema.js";
import { methodsOf } from "../steering/methods-of.js";
import { isCapability, isRetryPolicy, MAX_TIMEOUT_MS, RETRY_POLICY } from "../tools/tool-checks.js";
import type { RuntimeLimits } from "./agent.js";
import type { AgentOptions } from "./define-agent.js";

type Rule = readonly [expected: string, test: (value: unknown) => boolean];
type Options = AgentOptions<unknown, unknown, unknown, never, never>;

const isText = (value: unknown): value is string => typeof value === "string";
const listOf = (test: Rule[1]) => (value: unknown) => Array.isArray(value) && value.every(test);
const whole = (least: number) => (value: unknown) => Number.isInteger(value) && Number(value) >= least;
const has = (key: string, type: string) => (value: unknown) => isObject(value) && typeof value[key] === type;
const isModel = (value: unknown): boolean => isText(value) && /^[^/\s]+\/\S/.test(value);

const OBJECT: Rule = ["an object", isObject];
const COUNT: Rule = ["a whole number above 0", whole(1)];
const BUDGET: Rule = ["a whole number, or null for no limit", (value) => value === null || whole(0)(value)];
const DURATION: Rule = [
  `milliseconds between 1 and ${MAX_TIMEOUT_MS}`,
  (value) => typeof value === "number" && value > 0 && value <= MAX_TIMEOUT_MS,
];

const POINTS: readonly string[] = ["beforeTurn", "afterToolBatch", "beforeFinalAnswer", "afterRun"];
const JSON_TYPES: readonly unknown[] = ["object", "array", "string", "number", "integer", "boolean", "null"];

const OPTIONS: Record<keyof Options, Rule> = {
  name: ["text", isText],
  description: ["text", isText],
  model: [`"provider/model", such as "openai/gpt-5", or a list of those`, (value) => [value].flat().every(isModel)],
  systemPrompt: ["text or a function", (value) => isText(value) || typeof value === "function"],
  tools: ["a list of tools and registries", listOf((value) => isCapability(value) || has("list", "function")(value))],
  output: ["a zod schema, or a JSON Schema whose type is one of JSON's", isSchema],
  maxOutputRepairs: ["a whole number", whole(0)],
  maxTurns: BUDGET,
  maxSteps: BUDGET,
  maxConcurrency: COUNT,
  maxToolResultBytes: COUNT,
  temperature: ["a number", Number.isFinite],
  maxTokens: COUNT,
  defaultRetry: [RETRY_POLICY, isRetryPolicy],
  defaultTimeoutMs: DURATION,
  runtimeLimits: OBJECT,
  approval: [`a list of rules such as { tool: "refund" }`, listOf(has("tool", "string"))],
  loopDetection: ["true or false", (value) => typeof value === "boolean"],
  contextStrategy: ["an object with a compact() method", has("compact", "function")],
  completionContract: [
    "an object with a list of rules",
    (value) => isObject(value) && listOf(has("isMet", "function"))(value.rules),
  ],
  reflection: [
    "an object with an evaluate function, tool or agent",
    (value) => isObject(value) && Boolean(value.evaluate),
  ],
  extensions: [`a list of extensions, each with a name of its own and any of ${POINTS.join(", ")}`, areExtensions],
  skills: ["a list of skills, as loadSkills() gives", listOf(has("guidance", "string"))],
  metadata: OBJECT,
  tags: ["a list of text", listOf(isText)],
};

const LIMITS: Record<keyof RuntimeLimits, Rule> = {
  maxTotalTokens: COUNT,
  maxCostUsd: ["a number above 0", (value) => Number.isFinite(value) && Number(value) > 0],
  wallTimeoutMs: DURATION,
  modelTimeoutMs: DURATION,
  maxContextTokens: COUNT,
};

/** A misspelt or mistyped limit must not silently mean no limit. */
export function checkAgentOptions(options: Options): void {
  if (!options.name) throw new NonokaError("invalid_agent", `An agent needs a name, such as { name: "support" }.`);
  const fault = findFault(options, OPTIONS, "") ?? findFault(options.runtimeLimits ?? {}, LIMITS, "runtimeLimits.");
  if (fault) throw new NonokaError("invalid_agent", `Agent "${options.name}": ${fault}.`);
}

function findFault(values: object, rules: Readonly<Record<string, Rule>>, prefix: string): string | undefined {
  for (const [key, value] of Object.entries(values)) {
    const rule = own(rules, key);
    if (!rule) return `"${prefix}${key}" is not an option. Options: ${Object.keys(rules).join(", ")}`;
    if (value !== undefined && !rule[1](value)) return `${prefix}${key} must be ${rule[0]}`;
  }
  return undefined;
}

function isSchema(value: unknown): boolean {
  return (
    isObject(value) && (isZodSchema(value) || [value.type ?? []].flat().every((type) => JSON_TYPES.includes(type)))
  );
}

/** An extension's state is stored under its name. */
function areExtensions(value: unknown): boolean {
  if (!Array.isArray(value)) return false;
  if (
    value.some((extension) =>
      methodsOf(extension).some((name) => /^(before|after)/i.test(name) && !POINTS.includes(name)),
    )
  )
    return false;
  const names = value.map((extension) => extension?.name);
  return new Set(names).size === names.length && names.every((name) => isText(name) && /^[a-z@]/i.test(name));
}
