import type { $ZodType } from "zod/v4/core";
import type { ToolDefinition } from "../models/model-provider.js";
import type { Duration } from "../time/duration.js";
import type { RunContext } from "./run-context.js";

export type Awaitable<T> = T | PromiseLike<T>;

/** What a tool promises about itself. With nothing set, it is taken to have side effects. */
export interface Execution {
  /** Changes nothing. It runs beside other such calls, and simply runs again after a crash. */
  readOnly?: boolean;
  /** A second run with the same `idempotencyKey` has no second effect, so it too runs again after a crash. */
  idempotent?: boolean;
  /** Runs alone, even if it is `readOnly` or a step of a plan. */
  exclusive?: boolean;
  /** Changes files. It runs alone, and an external one must attest what it changed. */
  mutatesWorkspace?: boolean;
  /** Repeated calls are expected, so loop detection ignores them. */
  pagination?: boolean;
}

/** Exponential backoff with jitter. */
export interface RetryPolicy {
  /** 3 by default. */
  maxRetries?: number;
  /** 500 by default. */
  initialDelayMs?: number;
  /** 30,000 by default. */
  maxDelayMs?: number;
}

/**
 * What a tool's `recover` has found out about a call whose outcome is unknown.
 *
 * @example
 * ```ts
 * async function recover(_args: unknown, { idempotencyKey }: RunContext): Promise<Recovery> {
 *   const found = await bank.find(idempotencyKey);
 *   return found ? { outcome: "done", result: found } : { outcome: "not_done" };
 * }
 * ```
 */
export type Recovery<Result = unknown> =
  | { outcome: "done"; result: Result }
  | {
      outcome: "not_done";
      /** The other system will refuse the call's key from now on. So the call fails, even if an attempt is still under way. */
      final?: boolean | undefined;
    }
  | { outcome: "unknown" };

/** Whether a call needs approval. If it throws, it does. */
export type ApprovalCheck<Args, Deps> = (args: Args, ctx: RunContext<Deps>) => Awaitable<boolean>;

export interface ToolApproval<Args = unknown, Deps = unknown> {
  /** Who approves: a staff role, or "owner" for the session's customer. Any of the staff by default. */
  by?: string;
  /** Every call needs approval by default. */
  when?: ApprovalCheck<Args, Deps>;
  /** Shown to whoever decides. */
  reason?: string;
  /** If nobody has answered after this long, the call is rejected. */
  expiresIn?: Duration;
}

/** Anything a model can call: a local tool, an MCP tool, a sub-agent or a tool that a host runs. */
export interface Capability<Deps = unknown> extends ToolDefinition {
  /** Parses the arguments. Without it, they are checked against `inputSchema`. */
  readonly parameters?: $ZodType | undefined;
  /** Whatever runs it judges the `format`s and `pattern`s in `inputSchema`, as an MCP server does. */
  readonly checksOwnFormats?: boolean | undefined;
  readonly execution: Execution;
  /** If it throws, it may have had its effect, unless it throws `TransientError` or `RefusedError`. */
  readonly invoke: (args: unknown, ctx: RunContext<Deps>) => unknown;
  readonly needsApproval?: boolean | ApprovalCheck<unknown, Deps> | ToolApproval<unknown, Deps> | undefined;
  /** Finds out whether a call that was interrupted, or threw, took effect. If it throws, the outcome is unknown. */
  readonly recover?: ((args: unknown, ctx: RunContext<Deps>) => Awaitable<Recovery>) | undefined;
  /** What to do when the outcome stays unknown: pause for a decision (the default), or tell the model. */
  readonly onInDoubt?: "pause" | "report" | undefined;
  readonly retry?: RetryPolicy | undefined;
  readonly timeoutMs?: number | undefined;
  /** A host runs it, while the session is paused. */
  readonly external?: boolean | undefined;
  /** Who sends an external tool's result: a staff role, or "owner". Any of the staff by default. */
  readonly by?: string | undefined;
  /** An external tool that asks the user something. Their next message is its result. */
  readonly isQuestion?: boolean | undefined;
  /** How long an external tool's result is waited for. */
  readonly expiresIn?: Duration | undefined;
}

/** A capability whose argument and result types are known. */
export interface Tool<Input = unknown, Result = unknown, Deps = unknown> extends Capability<Deps> {
  /** For inference only: never present. */
  readonly types?: { input: Input; result: Result };
}
