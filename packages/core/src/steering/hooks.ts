import type { ModelReply, ModelRequest } from "../models/model-provider.js";
import type { Spend, Usage } from "../models/usage.js";
import type { PlanJson } from "../plan/plan-json.js";
import type { RunEvent } from "../session/events.js";
import type { Paradigm, RunStatus, Termination } from "../session/outcome.js";
import type { Awaitable, Execution } from "../tools/capability.js";
import type { RunInfo } from "../tools/run-context.js";
import type { FinishedCall } from "./steering-context.js";

export interface ToolCallInfo {
  readonly id: string;
  readonly tool: string;
  /** As JSON, before the tool's schema has parsed them. */
  readonly args: Readonly<Record<string, unknown>>;
  readonly execution: Execution;
  /** The plan step that the call carries out. */
  readonly step: string | undefined;
  /** The name of the agent that the call hands its task to, if it does. */
  readonly subAgent: string | undefined;
}

export interface Interception {
  /** Replaces the arguments. They are validated again. */
  args?: Readonly<Record<string, unknown>> | undefined;
  /** Refuses the call, and tells the model why. */
  deny?: string | undefined;
  /** A string is shown to whoever decides. */
  needsApproval?: boolean | string | undefined;
}

/** What each hook is told, beside the `RunInfo`. */
export interface HookEvents {
  /** A process starts or resumes a run, or a sub-agent's. */
  onSessionStart: { paradigm: Paradigm; resumed: boolean };
  /** It stops doing so. With `error`, the run is not over: this process had to leave it. */
  onSessionEnd: { status: RunStatus; usage: Usage; termination?: Termination | undefined; error?: unknown };
  onLlmRequest: { model: string; request: ModelRequest };
  onLlmResponse: { model: string; reply: ModelReply };
  /** After each attempt that may have cost something, failed ones too. */
  onLlmUsage: Spend;
  /** Before each attempt. */
  onToolStart: ToolCallInfo & { attempt: number };
  /** Once the result is committed, whether or not the tool ran. */
  onToolEnd: FinishedCall;
  onPlanStart: { plan: PlanJson; resumed: boolean };
  onPlanStepStart: { step: string; tool: string };
  onPlanStepEnd: { step: string; tool: string; status: "ok" | "failed" | "skipped" };
}

type OneOrMany<Callback> = Callback | readonly Callback[];

type Observers = {
  readonly [Name in keyof HookEvents]?: OneOrMany<(event: HookEvents[Name], run: RunInfo) => unknown>;
};

/**
 * Looks at a call before it runs, and may deny it, change its arguments or demand approval.
 *
 * @example
 * ```ts
 * const noDrops: Interceptor = ({ tool }) => (tool === "drop_table" ? { deny: "Not allowed here." } : undefined);
 * new Runner({ checkpoint: memoryStore(), hooks: { onToolStartIntercept: noDrops } });
 * ```
 */
// biome-ignore lint/suspicious/noConfusingVoidType: a hook with no objection returns nothing
export type Interceptor = (call: ToolCallInfo, run: RunInfo) => Awaitable<Interception | undefined | void>;

/**
 * Callbacks that observe every run of a Runner, as an object or a class instance. They are awaited. One that throws is
 * reported, and the run goes on. `HookEvents` lists what each is told.
 *
 * @example
 * ```ts
 * const hooks: Hooks = {
 *   onToolEnd: (call, run) => console.log(run.sessionId, call.tool, call.status),
 *   onLlmUsage: ({ model, costUsd }) => console.log(model, costUsd),
 * };
 * new Runner({ checkpoint: memoryStore(), hooks });
 * ```
 */
export interface Hooks extends Observers {
  /** May run more than once for a call. If it throws, the call does not run. */
  readonly onToolStartIntercept?: OneOrMany<Interceptor>;
  /** Everything that a stream of the run would give. Not awaited. */
  readonly onEvent?: OneOrMany<(event: RunEvent, run: RunInfo) => unknown>;
}
