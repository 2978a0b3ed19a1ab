import type { AfterJson, Json } from "../json/json.js";
import type { MemoryBackend } from "../memory/memory-backend.js";
import type { Capability, Tool } from "./capability.js";

/** What all of a program's callbacks are told about the run that they serve. */
export interface RunInfo<Deps = unknown> {
  /** Given anew at each run and resume, and never stored. */
  readonly deps: Deps;
  readonly sessionId: string;
  /** Whose session this is, if it was started with an `owner`. */
  readonly owner: string | undefined;
  /** The organisation that it belongs to, if it was started with a `tenant`. */
  readonly tenant: string | undefined;
  /** The name of the agent. */
  readonly agent: string;
  /** The calls that lead from the root agent to this sub-agent. Empty for the root. */
  readonly path: readonly string[];
  /**
   * Aborts when the run is cancelled or times out, and when the process loses the session. Hooks and middleware get
   * one object for a run and all of its sub-agents, so it can serve as a key.
   */
  readonly signal: AbortSignal;
  /** The Runner's `memory`, if it has one. */
  readonly memory: MemoryBackend | undefined;
}

/** Runs a tool through the dispatcher and gives its result as journaled. Throws if the call fails. */
export interface CallTool<Deps = unknown> {
  <Input, Result>(tool: Tool<Input, Result, Deps>, args: NoInfer<Input>): Promise<AfterJson<Result>>;
  (tool: string | Capability<Deps>, args?: unknown): Promise<unknown>;
}

/**
 * The second argument of a tool's `run`. Annotate it to say which `deps` the tool needs.
 *
 * @example
 * ```ts
 * tool({
 *   name: "whoami",
 *   description: "Give the customer's name.",
 *   execution: { readOnly: true },
 *   run: (_args, ctx: RunContext<{ name: string }>) => ctx.deps.name,
 * });
 * ```
 */
export interface RunContext<Deps = unknown> extends RunInfo<Deps> {
  /** Unique within the session. A call made through `callTool` has its parent's id, a dot and a number. */
  readonly callId: string;
  /** The same for every attempt at this call, in any process, and for a repeat of it. Pass it on. */
  readonly idempotencyKey: string;
  /** Shown to whoever streams the run. Not stored. */
  progress(message: string, data?: Json): void;
  /**
   * A caller that runs again gets the recorded results of the calls that it made before. If a call has to wait, the
   * caller stops, and is run again afterwards: make it `idempotent`. A `readOnly` tool can only call others that are.
   */
  callTool<Input, Result>(tool: Tool<Input, Result, Deps>, args: NoInfer<Input>): Promise<AfterJson<Result>>;
  callTool(tool: string, args?: unknown): Promise<unknown>;
  /** The whole text of an earlier call's result in this session, from the journal. */
  readResult(callId: string): Promise<string | undefined>;
}
