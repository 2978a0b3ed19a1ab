import type { ModelReply, ModelRequest } from "../models/model-provider.js";
import type { RunInfo } from "../tools/run-context.js";
import type { ToolCallInfo } from "./hooks.js";

export interface TurnInput extends RunInfo {
  /** Counted from 1. */
  readonly turn: number;
}

export interface ModelCallInput extends RunInfo {
  /** `provider/model` */
  readonly model: string;
  readonly request: ModelRequest;
  /** Present when an extension or a context strategy asks, outside the conversation: at which point, and a digest of what. */
  readonly sideModelCall: string | undefined;
}

export interface ToolCallInput extends RunInfo {
  readonly call: ToolCallInfo;
  readonly attempt: number;
}

/**
 * Wraps turns, model calls and tool calls, for rate limits, caches and guards. The first one registered is the
 * outermost.
 *
 * @example
 * ```ts
 * const cold: Middleware = { model: ({ request }, next) => next({ ...request, temperature: 0 }) };
 * new Runner({ checkpoint: memoryStore(), middleware: [cold] });
 * ```
 */
export interface Middleware {
  /** Must call `next` once. What it throws fails the run. */
  turn?(input: TurnInput, next: () => Promise<void>): Promise<void>;
  /** Wraps each attempt. It may pass `next` a changed request for the same model, or answer without it. */
  model?(input: ModelCallInput, next: (request?: ModelRequest) => Promise<ModelReply>): Promise<ModelReply>;
  /** Wraps each attempt, after approval. It may call `next` at most once, and cannot hide a call that is in doubt. */
  tool?(input: ToolCallInput, next: () => Promise<unknown>): Promise<unknown>;
}
