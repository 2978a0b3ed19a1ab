import type { Message } from "../messages/message.js";
import type { Awaitable } from "../tools/capability.js";
import type { SteeringContext } from "./steering-context.js";

export interface CompactionContext extends SteeringContext {
  /** `limit`: the context is nearly full. `overflow`: the provider refused the request as too long. */
  readonly reason: "limit" | "overflow";
  /** The most that the messages may hold. Aim well below it, so that the prompt cache stays useful for a while. */
  readonly budgetTokens: number;
  countTokens(messages: readonly Message[]): number;
  /** What the default strategy would do, given this much room. */
  defaultCompaction(budgetTokens?: number): Message[];
}

/**
 * Decides what the model sees once the context is nearly full. The journal keeps everything.
 *
 * @example
 * ```ts
 * const halve: ContextStrategy = { compact: (ctx) => ctx.defaultCompaction(ctx.budgetTokens / 2) };
 * defineAgent({ name: "support", model: "openai/gpt-5", contextStrategy: halve });
 * ```
 */
export interface ContextStrategy {
  /**
   * Returns the new history, with the kept messages as the same objects. One that separates a call from its result
   * fails the run. One that is still too long goes through the default strategy.
   */
  compact(ctx: CompactionContext): Awaitable<readonly Message[]>;
}
