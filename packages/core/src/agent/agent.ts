import type { $ZodType } from "zod/v4/core";
import { isObject, type JsonObject, type JsonSchema } from "../json/json.js";
import type { ModelSettings } from "../models/model-settings.js";
import type { CompletionContract, Reflection } from "../steering/answer-review.js";
import type { ContextStrategy } from "../steering/context-strategy.js";
import type { LoopExtension } from "../steering/loop-extension.js";
import type { Duration } from "../time/duration.js";
import type { Awaitable, RetryPolicy } from "../tools/capability.js";
import type { ToolSource } from "../tools/tool-registry.js";

/**
 * Caps on what an agent may spend. A run that reaches a cap on spend or time fails, and can be resumed with a higher
 * one.
 *
 * @example
 * ```ts
 * defineAgent({ name: "support", model: "openai/gpt-5", runtimeLimits: { maxTotalTokens: 200_000 } });
 * ```
 */
export interface RuntimeLimits {
  /** Per session, sub-agents included. Checked before each model call. */
  maxTotalTokens?: number;
  /** Per session, sub-agents included. Checked before each model call. Every model needs a price. */
  maxCostUsd?: number;
  /** Per run. Time spent paused or dead does not count. */
  wallTimeoutMs?: number;
  /** Per model call. */
  modelTimeoutMs?: number;
  /** The most that one request may hold. By default, what the model's context window allows. */
  maxContextTokens?: number;
  /** The most bytes of images and files that one request may hold. Older ones are left out. 20,000,000 by default. */
  maxMediaBytes?: number;
}

/**
 * Demands approval for calls, whatever the tool itself says. An agent's rules also bind its sub-agents and handoffs.
 *
 * @example
 * ```ts
 * const large: ApprovalRule = { tool: "refund", when: ({ cents }) => Number(cents) > 5000, by: "manager" };
 * defineAgent({ name: "support", model: "openai/gpt-5", tools: [refund], approval: [large] });
 * ```
 */
export interface ApprovalRule {
  /** A tool's name, in which `*` matches anything. */
  tool: string;
  /** If it throws, approval is needed. */
  when?: (args: Readonly<Record<string, unknown>>) => Awaitable<boolean>;
  /** Shown to whoever decides. */
  reason?: string;
  /** Who approves: a staff role, or "owner" for the session's customer. Any of the staff by default. */
  by?: string;
  /** If nobody has answered after this long, the call is rejected. */
  expiresIn?: Duration;
}

/** The settings that pass through `defineAgent` as they are. */
export interface AgentSettings extends ModelSettings {
  /** Sessions are tied to this name. */
  name: string;
  /** What the agent is for, as one that delegates or hands off to it is told. */
  description?: string;
  /** How many times an answer that does not fit `output` is sent back. 2 by default. */
  maxOutputRepairs?: number;
  /** Model replies per run. 10 by default; `null` for no limit. */
  maxTurns?: number | null;
  /** Tool calls per run. 50 by default; `null` for no limit. */
  maxSteps?: number | null;
  /** Handoffs per run. 5 by default. */
  maxHandoffs?: number;
  /** How many calls or plan steps run together. 10 by default. */
  maxConcurrency?: number;
  /** The model sees the head and tail of a longer result. 100,000 by default. */
  maxToolResultBytes?: number;
  /** For model calls, and for tools that have no policy of their own. */
  defaultRetry?: RetryPolicy;
  /** For tools that have no timeout of their own. None by default. */
  defaultTimeoutMs?: number;
  runtimeLimits?: RuntimeLimits;
  approval?: readonly ApprovalRule[];
  /** True by default. */
  loopDetection?: boolean;
  contextStrategy?: ContextStrategy;
  completionContract?: CompletionContract;
  metadata?: JsonObject;
  tags?: readonly string[];
}

type Defaulted =
  | "maxOutputRepairs"
  | "maxTurns"
  | "maxSteps"
  | "maxHandoffs"
  | "maxConcurrency"
  | "maxToolResultBytes"
  | "runtimeLimits"
  | "approval"
  | "loopDetection";

/** Frozen configuration. It holds no state and runs nothing: a Runner does. */
export interface Agent<Deps = unknown, Data = unknown>
  extends Readonly<Omit<AgentSettings, Defaulted>>,
    Readonly<Required<Pick<AgentSettings, Defaulted>>> {
  /** `provider/model` names, tried in order. Empty for an agent that only runs plans. */
  readonly models: readonly string[];
  readonly systemPrompt: string | ((deps: Deps) => Awaitable<string>);
  readonly tools: readonly ToolSource<Deps>[];
  /** The agents that it may hand the conversation to. */
  readonly handoffs?: (() => readonly Agent<Deps>[]) | undefined;
  readonly extensions: readonly LoopExtension<Deps>[];
  readonly reflection?: Reflection<Deps> | undefined;
  readonly output?: { readonly jsonSchema: JsonSchema; readonly schema?: $ZodType<Data> } | undefined;
}

/** It comes from `defineAgent` or `workflow`, and is not merely their options. */
export function isAgent(value: unknown): value is Agent {
  return isObject(value) && Array.isArray(value.models);
}
