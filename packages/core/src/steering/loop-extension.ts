import type { Json } from "../json/json.js";
import type { UserMessage } from "../messages/message.js";
import type { Termination } from "../session/outcome.js";
import type { Awaitable } from "../tools/capability.js";
import type { FinishedCall, SteeringContext } from "./steering-context.js";

export type SteeringPoint = "beforeTurn" | "afterToolBatch" | "beforeFinalAnswer" | "afterRun";

export interface LoopDecision<State = unknown> {
  /** A message for the model. At `beforeFinalAnswer` it sends the answer back, unless `continueLoop` is false. */
  feedback?: string | undefined;
  /** At `beforeFinalAnswer`: take another turn, out of the normal budget. */
  continueLoop?: boolean | undefined;
  /** At `beforeFinalAnswer` and `afterRun`: the answer that the caller gets. History keeps the model's own. */
  replacementContent?: string | undefined;
  /** Ends the run. A string gives the reason `extension_rejected`. */
  failure?: string | Termination | undefined;
  /** The model's next reply may call no tools. */
  disableTools?: boolean | undefined;
  /** Recorded for the trace. */
  details?: Json | undefined;
  /** JSON that replaces `ctx.state`, committed together with the decision. */
  state?: State | undefined;
}

export interface ExtensionContext<Deps = unknown, State = unknown> extends SteeringContext<Deps> {
  /** The `state` that this extension last returned in this run. */
  readonly state: State | undefined;
  /** What the user has said since the model's last reply: prompts, messages and answers to questions. A guardrail checks these. */
  readonly newMessages: readonly UserMessage[];
}

export interface AnswerContext<Deps = unknown, State = unknown> extends ExtensionContext<Deps, State> {
  /** With the replacements of earlier extensions applied. */
  readonly answer: string;
}

// biome-ignore lint/suspicious/noConfusingVoidType: a callback with nothing to decide returns nothing
type Decides<State> = Awaitable<LoopDecision<State> | undefined | void>;

/**
 * Steers the loop. A callback runs again if the process dies before its decision is committed, so keep side effects
 * in `ctx.callTool`. One that throws fails the run, which can be resumed unless `afterRun` has had effects.
 *
 * @example
 * ```ts
 * const threeStrikes: LoopExtension<unknown, number> = {
 *   name: "three-strikes",
 *   afterToolBatch({ calls, state = 0 }) {
 *     const errors = state + calls.filter(({ status }) => status === "error").length;
 *     return errors < 3 ? { state: errors } : { failure: "Three calls have failed." };
 *   },
 * };
 * defineAgent({ name: "careful", model: "openai/gpt-5", extensions: [threeStrikes] });
 * ```
 */
export interface LoopExtension<Deps = unknown, State = unknown> {
  readonly name: string;
  beforeTurn?(ctx: ExtensionContext<Deps, State>): Decides<State>;
  afterToolBatch?(ctx: ExtensionContext<Deps, State> & { readonly calls: readonly FinishedCall[] }): Decides<State>;
  beforeFinalAnswer?(ctx: AnswerContext<Deps, State>): Decides<State>;
  /** Before a run is recorded as completed or, with `termination`, as failed. */
  afterRun?(ctx: AnswerContext<Deps, State> & { readonly termination: Termination | undefined }): Decides<State>;
}
