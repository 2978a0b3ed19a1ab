// Agents, tools and plans.
export type * from "./agent/agent.js";
export { type AgentOptions, defineAgent } from "./agent/define-agent.js";
export { type PromptTemplate, prompt } from "./agent/prompt.js";
export type { Skill } from "./agent/skills.js";
// Messages, errors and data.
export * from "./errors/nonoka-error.js";
export * from "./errors/tool-errors.js";
export * from "./json/json.js";
export { redact } from "./json/redact.js";
// The session, its reducer and some checks. These are for Nonoka's own packages, and may change in any release.
export { parseWithZod, type Validation } from "./json/schema.js";
// The contracts of providers, stores and memory, with the parts that their implementations share.
export type * from "./memory/memory-backend.js";
export * from "./memory/memory-limits.js";
export { searchTerms } from "./memory/search-terms.js";
export * from "./messages/history.js";
export * from "./messages/media.js";
export * from "./messages/message.js";
export { excerpt, shortenResult } from "./messages/shorten.js";
export * from "./models/model-error.js";
export type * from "./models/model-provider.js";
export * from "./models/prices.js";
export * from "./models/provider-kit/index.js";
export * from "./models/usage.js";
export { type PlanBuilder, plan } from "./plan/builder.js";
export type { PlanNode } from "./plan/graph.js";
export { Plan } from "./plan/plan.js";
export type { PlanJson, PlanStep, StepOptions } from "./plan/plan-json.js";
export { type Ref, ref } from "./plan/ref.js";
export { argumentsOf, canonicalArguments, sameArguments } from "./session/arguments.js";
export { callOf } from "./session/call-rules.js";
export {
  effectsBelow,
  effectsToGuard,
  hasBegunToAct,
  idempotencyKeyOf,
  isInDoubt,
  nestedDoubts,
} from "./session/effects.js";
// What a run gives and records.
export type * from "./session/events.js";
export { helperCallsOf, pointOf } from "./session/helpers.js";
export type * from "./session/outcome.js";
export type { Decision, PendingCall } from "./session/pending.js";
export { pendingCallsOf } from "./session/pending.js";
export * from "./session/records.js";
export { applyRecord } from "./session/reducer.js";
export {
  type Call,
  type Effect,
  emptySession,
  type Run,
  type Session,
  type StepState,
  type Thread,
} from "./session/session.js";
// Steering.
export * from "./steering/answer-review.js";
export type * from "./steering/context-strategy.js";
export type * from "./steering/hooks.js";
export type * from "./steering/loop-extension.js";
export { methodsOf } from "./steering/methods-of.js";
export type * from "./steering/middleware.js";
export type * from "./steering/steering-context.js";
export type * from "./store/checkpoint-store.js";
export type * from "./tools/capability.js";
export * from "./tools/results.js";
export type * from "./tools/run-context.js";
export * from "./tools/tool.js";
export { isCapability, MAX_TIMEOUT_MS } from "./tools/tool-checks.js";
export * from "./tools/tool-registry.js";
export type * from "./trace/trace.js";
export { TraceBuilder } from "./trace/trace-builder.js";
