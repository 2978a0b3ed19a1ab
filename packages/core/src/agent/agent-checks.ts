import * as z from "zod/mini";
import { NonokaError } from "../errors/nonoka-error.js";
import { anyFunction, anyObject, fields, findFault, optional, type Rule, rule } from "../json/rules.js";
import { providerOf } from "../models/model-name.js";
import { REASONING_EFFORTS } from "../models/model-settings.js";
import { methodsOf } from "../steering/methods-of.js";
import {
  APPROVAL_FIELDS,
  duration,
  EXPIRES_IN,
  hasNoUnsetRole,
  isCapability,
  MAX_TIMEOUT_MS,
  RETRY_POLICY,
  ROLE,
  retryPolicy,
} from "../tools/tool-checks.js";
import { isLive, toolsOf } from "../tools/tool-registry.js";
import type { Agent, RuntimeLimits } from "./agent.js";
import type { AgentOptions } from "./define-agent.js";

type Options = AgentOptions<unknown, unknown, unknown, never, never, unknown>;
type Expectation = readonly [expected: string, schema: z.ZodMiniType];

const POINTS: readonly string[] = ["beforeTurn", "afterToolBatch", "beforeFinalAnswer", "afterRun"];

const whole = z.int().check(z.gte(0));
const model = z.string().check(z.regex(/^[^/\s]+\/\S/));
const jsonType = z.enum(["object", "array", "string", "number", "integer", "boolean", "null"]);
const zodSchema = z.object({ _zod: anyObject });
const jsonSchema = z.object({ type: z.optional(z.union([jsonType, z.array(jsonType)])) });

/** A class instance has its callbacks on its prototype, where a schema's own check for unknown keys does not look. */
const hasOnlyKnownPoints = (extension: unknown): boolean =>
  methodsOf(extension).every((name) => !/^(before|after)/i.test(name) || POINTS.includes(name));
/** An extension's state is stored under its name. */
const extensions = z
  .array(
    z.pipe(z.custom<{ name: string }>(hasOnlyKnownPoints), z.object({ name: z.string().check(z.regex(/^[a-z@]/i)) })),
  )
  .check(z.refine((all) => new Set(all.map(({ name }) => name)).size === all.length));

const approval = z.strictObject({ ...APPROVAL_FIELDS, tool: z.string() });

const TEXT: Expectation = ["text", z.string()];
const COUNT: Expectation = ["a whole number above 0", z.int().check(z.gte(1))];
const BUDGET: Expectation = ["a whole number, or null for no limit", z.nullable(whole)];
const DURATION: Expectation = [`milliseconds between 1 and ${MAX_TIMEOUT_MS}`, duration];

const LIMITS: Record<keyof RuntimeLimits, Expectation> = {
  maxTotalTokens: COUNT,
  maxCostUsd: ["a number above 0", z.number().check(z.positive())],
  wallTimeoutMs: DURATION,
  modelTimeoutMs: DURATION,
  maxContextTokens: COUNT,
  maxMediaBytes: COUNT,
};

const OPTIONS: Record<Exclude<keyof Options, "runtimeLimits">, Expectation> = {
  name: TEXT,
  description: TEXT,
  model: [`"provider/model", such as "openai/gpt-5", or a list of those`, z.union([model, z.array(model)])],
  systemPrompt: ["text or a function", z.union([z.string(), anyFunction])],
  tools: [
    "a list of tools and registries",
    z.array(z.union([z.custom(isCapability), z.object({ list: anyFunction })])),
  ],
  handoffs: ["a function that gives a list of agents, such as () => [billing]", anyFunction],
  output: ["a zod schema, or a JSON Schema whose type is one of JSON's", z.union([zodSchema, jsonSchema])],
  maxOutputRepairs: ["a whole number", whole],
  maxTurns: BUDGET,
  maxSteps: BUDGET,
  maxHandoffs: COUNT,
  maxConcurrency: COUNT,
  maxToolResultBytes: COUNT,
  temperature: ["a number", z.number()],
  maxTokens: COUNT,
  reasoningEffort: [`one of ${REASONING_EFFORTS.join(", ")}`, z.enum(REASONING_EFFORTS)],
  toolChoice: [
    `"auto", "none", "required" or { tool: "name" }`,
    z.union([z.enum(["auto", "none", "required"]), z.strictObject({ tool: z.string() })]),
  ],
  providerOptions: [
    `options by provider, such as { openai: { service_tier: "flex" } }`,
    z.record(z.string(), anyObject),
  ],
  vendorTools: [
    `lists of tools by provider, such as { openai: [{ type: "web_search" }] }`,
    z.record(z.string(), z.array(anyObject)),
  ],
  defaultRetry: [RETRY_POLICY, retryPolicy],
  defaultTimeoutMs: DURATION,
  approval: [
    `a list of rules such as { tool: "refund" }, each with an optional "when" function, "reason", "by" (${ROLE}) and "expiresIn" (${EXPIRES_IN})`,
    z.array(approval.check(z.refine(hasNoUnsetRole))),
  ],
  loopDetection: ["true or false", z.boolean()],
  contextStrategy: ["an object with a compact() method", z.object({ compact: anyFunction })],
  completionContract: [
    `an object with a list of rules, each with a description and an isMet function, and optionally maxCorrections (a whole number) and enforcement ("strict" or "advisory")`,
    z.strictObject({
      rules: z.array(z.object({ description: z.string(), isMet: anyFunction })),
      maxCorrections: z.optional(whole),
      enforcement: z.optional(z.enum(["strict", "advisory"])),
    }),
  ],
  reflection: [
    "an object with an evaluate function, tool or agent, and optionally maxIterations (a whole number above 0)",
    z.strictObject({ evaluate: z.union([anyFunction, anyObject]), maxIterations: z.optional(COUNT[1]) }),
  ],
  extensions: [`a list of extensions, each with a name of its own and any of ${POINTS.join(", ")}`, extensions],
  skills: ["a list of skills, as loadSkills() gives", z.array(z.object({ guidance: z.string() }))],
  metadata: ["an object", anyObject],
  tags: ["a list of text", z.array(z.string())],
};

function options(prefix: string, table: Readonly<Record<string, Expectation>>, nested?: Record<string, Rule>): Rule {
  const rules = Object.entries(table).map(([key, [expected, schema]]) => [
    key,
    optional(rule(schema, `${prefix}${key} must be ${expected}`)),
  ]);
  return fields(
    { ...Object.fromEntries(rules), ...nested },
    {
      notAnObject: `${prefix.slice(0, -1)} must be an object`,
      unknownKey: (key, known) => `"${prefix}${key}" is not an option. Options: ${known}`,
    },
  );
}

const AGENT = options("", OPTIONS, { runtimeLimits: optional(options("runtimeLimits.", LIMITS)) });

/** A misspelt or mistyped limit must not silently mean no limit. */
export function checkAgentOptions(given: Options): void {
  if (!given.name) throw new NonokaError("invalid_agent", `An agent needs a name, such as { name: "support" }.`);
  const fault = findFault(AGENT, given);
  if (fault) throw new NonokaError("invalid_agent", `Agent "${given.name}": ${fault}.`);
}

/** Checks how the options fit together, so that a mistake shows now and not at the first turn. */
export function checkAgent(agent: Agent): void {
  const fault = findToolChoiceFault(agent, [...toolsOf(agent).keys()]) ?? findIdleProvider(agent);
  if (fault) throw new NonokaError("invalid_agent", `Agent "${agent.name}": ${fault}.`);
}

function findToolChoiceFault(
  { toolChoice, tools, vendorTools, handoffs }: Agent,
  names: readonly string[],
): string | undefined {
  if (handoffs || tools.some(isLive)) return undefined;
  if (toolChoice === "required" && names.length === 0 && !vendorTools)
    return `toolChoice is "required", but it has no tools`;
  if (typeof toolChoice !== "object" || names.includes(toolChoice.tool)) return undefined;
  return `toolChoice names "${toolChoice.tool}", but there is no such tool. Tools: ${names.join(", ") || "none"}`;
}

/** Settings under a misspelt provider would never be sent. */
function findIdleProvider(agent: Agent): string | undefined {
  const providers = agent.models.map(providerOf);
  for (const option of ["providerOptions", "vendorTools"] as const) {
    const names = Object.keys(agent[option] ?? {});
    if (names.length === 0 || names.some((name) => providers.includes(name))) continue;
    return `${option} is for "${names[0]}", but its models are on ${providers.join(", ") || "no provider"}. Put the settings under the provider's name`;
  }
  return undefined;
}
