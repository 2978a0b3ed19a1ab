import type { Content, MediaPart, Message } from "@nonoka/core";
import type { ScorerEntry } from "../scorers/scorer.js";

/**
 * One thing that the agent is asked to do. It needs a `prompt`, a simulated `user`, or both.
 *
 * @example
 * ```ts
 * import { type EvalCase, effectCounts } from "@nonoka/evals";
 *
 * const teapot: EvalCase = {
 *   id: "teapot",
 *   prompt: "The teapot in order 7 is broken.",
 *   tools: [{ tool: "refund", result: { id: 1 } }],
 *   scorers: [effectCounts({ refund: 1 })],
 * };
 * ```
 */
export interface EvalCase<Output = unknown, Expected = unknown, State = unknown> {
  /** A baseline's cases are matched by it. */
  id: string;
  prompt?: Content | undefined;
  /** What was said before the prompt. The model sees it, and it costs no model call. */
  history?: readonly HistoryMessage[] | undefined;
  /** What the user says after each of the agent's answers or questions, in order. */
  followUps?: readonly Content[] | undefined;
  /** Goes on with the conversation after the prompt and the follow-ups. */
  user?: SimulatedUser | undefined;
  /** The right answer, which scorers are given. */
  expected?: Expected | undefined;
  /** What tools give in place of running. */
  tools?: readonly ToolResult[] | undefined;
  /** Added to the eval's. */
  scorers?: readonly ScorerEntry<Output, Expected, State>[] | undefined;
  owner?: string | undefined;
  tenant?: string | undefined;
}

export type HistoryMessage = Message | { role: "user" | "assistant"; content: string };

/** A model that plays the user. */
export interface SimulatedUser {
  /** Who they are, what they want and what they know. */
  instructions: string;
  /** The agent's own by default. */
  model?: string | undefined;
  /** How many messages they may send. 10 by default. */
  maxTurns?: number | undefined;
}

/** The result of a call. Several that fit the same call are used in order, and the last is then used again. */
export interface ToolResult {
  /** A tool's name, or the key of a workflow's step. */
  tool: string;
  /** The call must have these arguments, and may have more. Any call fits by default. */
  args?: Readonly<Record<string, unknown>> | undefined;
  result?: unknown;
  attachments?: readonly MediaPart[] | undefined;
  /** The call fails with this message, and has no effect. */
  error?: string | undefined;
  /** If the call needs approval, it is rejected. A text is the reason. */
  rejected?: boolean | string | undefined;
}
