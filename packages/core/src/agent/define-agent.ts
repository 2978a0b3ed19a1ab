import type { $ZodType, output } from "zod/v4/core";
import { messageOf, NonokaError } from "../errors/nonoka-error.js";
import type { JsonSchema } from "../json/json.js";
import { isZodSchema, jsonSchemaOf } from "../json/schema.js";
import type { Reflection } from "../steering/answer-review.js";
import type { LoopExtension } from "../steering/loop-extension.js";
import type { Awaitable } from "../tools/capability.js";
import type { ToolSource } from "../tools/tool-registry.js";
import type { Agent, AgentSettings } from "./agent.js";
import { checkAgent, checkAgentOptions } from "./agent-checks.js";
import { type Skill, skillPrompt, skillTools } from "./skills.js";

export interface AgentOptions<Tools, Extensions, Output, PromptDeps, ReflectionDeps, Handoffs = readonly Agent[]>
  extends AgentSettings {
  /** `provider/model`, or a list to fall back along. An agent that only runs plans needs none. */
  model?: string | readonly string[];
  /** A function is called at each run and resume. */
  systemPrompt?: string | ((deps: PromptDeps) => Awaitable<string>);
  tools?: Tools;
  /**
   * The agents that it may hand the conversation to. A function, so that two can name each other. TypeScript then needs
   * the type of one of the lists: `handoffs: (): Agent[] => [triage]`.
   */
  handoffs?: () => Handoffs;
  /** The shape of the final answer: a zod schema, which types `result.data`, or a JSON Schema. */
  output?: Output;
  extensions?: Extensions;
  reflection?: Reflection<ReflectionDeps>;
  skills?: readonly Skill[];
}

/** A registry that is made inline, with no type of its own, takes `never` from the constraint. It needs nothing. */
type Needs<Part> = Part extends ToolSource<infer Deps> | LoopExtension<infer Deps>
  ? (deps: [Deps] extends [never] ? unknown : Deps) => void
  : never;
/** Inferring one parameter from a union of functions gives the intersection of their parameters. */
export type AllNeeds<Parts extends readonly unknown[]> = [Needs<Parts[number]>] extends [(deps: infer Deps) => void]
  ? Deps
  : never;
type HandoffNeeds<Handoffs extends readonly unknown[]> = [AgentNeeds<Handoffs[number]>] extends [
  (deps: infer Deps) => void,
]
  ? Deps
  : never;
type AgentNeeds<Each> = Each extends Agent<infer Deps> ? (deps: Deps) => void : never;
type DataOf<Output> = Output extends $ZodType ? output<Output> : Output extends undefined ? string : unknown;

const DEFAULTS = {
  maxOutputRepairs: 2,
  maxTurns: 10,
  maxSteps: 50,
  maxHandoffs: 5,
  maxConcurrency: 10,
  maxToolResultBytes: 100_000,
  loopDetection: true,
};

/**
 * Defines an agent: a model, a prompt and tools. The options are checked and frozen. An agent holds no state, and a
 * `Runner` runs it. Its `deps` are whatever its tools, prompt, extensions and handoffs need.
 *
 * @example
 * ```ts
 * const support = defineAgent({
 *   name: "support",
 *   model: "openai/gpt-5",
 *   systemPrompt: "You handle refunds for a tea shop.",
 *   tools: [refund],
 * });
 * ```
 */
export function defineAgent<
  const Tools extends readonly ToolSource<never>[] = readonly ToolSource[],
  const Extensions extends readonly LoopExtension<never>[] = readonly LoopExtension[],
  Output extends $ZodType | JsonSchema | undefined = undefined,
  PromptDeps = unknown,
  ReflectionDeps = unknown,
  Handoffs extends readonly Agent<never>[] = readonly Agent[],
>(
  options: AgentOptions<Tools, Extensions, Output, PromptDeps, ReflectionDeps, Handoffs>,
): Agent<AllNeeds<Tools> & AllNeeds<Extensions> & HandoffNeeds<Handoffs> & PromptDeps & ReflectionDeps, DataOf<Output>>;
export function defineAgent(
  options: AgentOptions<
    readonly ToolSource[],
    readonly LoopExtension[],
    $ZodType | JsonSchema | undefined,
    unknown,
    unknown
  >,
): Agent {
  checkAgentOptions(options);
  const { model = [], systemPrompt = "", tools = [], extensions = [], skills = [], output, ...settings } = options;
  const given = Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
  const skillText = skillPrompt(skills);
  const withSkills = (text: string): string => [text, skillText].filter(Boolean).join("\n\n");
  const agent: Agent = Object.freeze({
    ...DEFAULTS,
    ...given,
    name: options.name,
    models: Object.freeze([model].flat()),
    systemPrompt:
      typeof systemPrompt === "string"
        ? withSkills(systemPrompt)
        : (deps: unknown) => andThen(systemPrompt(deps), withSkills),
    tools: Object.freeze([...tools, ...skillTools(skills)]),
    extensions: Object.freeze([...extensions]),
    approval: Object.freeze([...(options.approval ?? [])]),
    runtimeLimits: Object.freeze({ ...options.runtimeLimits }),
    output: output && outputOf(options.name, output),
  });
  checkAgent(agent);
  return agent;
}

function outputOf(name: string, output: $ZodType | JsonSchema): Agent["output"] {
  try {
    return isZodSchema(output) ? { schema: output, jsonSchema: jsonSchemaOf(output) } : { jsonSchema: output };
  } catch (cause) {
    throw new NonokaError("invalid_agent", `Agent "${name}" has a bad output: ${messageOf(cause)}.`, { cause });
  }
}

/** Stays synchronous where it can, so that a missing variable is thrown before the run is recorded. */
function andThen(text: Awaitable<string>, change: (text: string) => string): Awaitable<string> {
  return typeof text === "string" ? change(text) : Promise.resolve(text).then(change);
}
