export type * from "./agent/agent.js";
export * from "./agent/define-agent.js";
export * from "./agent/prompt.js";
export type { Skill } from "./agent/skills.js";
export * from "./errors/nonoka-error.js";
export * from "./errors/tool-errors.js";
export * from "./json/json.js";
export * from "./json/redact.js";
export * from "./json/schema.js";
export type * from "./memory/memory-backend.js";
export * from "./memory/memory-limits.js";
export * from "./memory/search-terms.js";
export * from "./messages/history.js";
export * from "./messages/media.js";
export * from "./messages/message.js";
export * from "./messages/shorten.js";
export * from "./models/model-error.js";
export type * from "./models/model-provider.js";
export * from "./models/prices.js";
export * from "./models/provider-kit/index.js";
export * from "./models/usage.js";
export * from "./plan/builder.js";
export type { PlanNode } from "./plan/graph.js";
export * from "./plan/plan.js";
export type { PlanJson, PlanStep, StepOptions } from "./plan/plan-json.js";
export { type Ref, ref } from "./plan/ref.js";
export { argumentsOf, callOf, repeats } from "./session/call-rules.js";
export { hasBegunToAct, isInDoubt, nestedDoubt } from "./session/effects.js";
export type * from "./session/events.js";
export { helperCallsOf, pointOf } from "./session/helpers.js";
export type * from "./session/outcome.js";
export * from "./session/pending.js";
export * from "./session/records.js";
export { applyRecord, threadAt } from "./session/reducer.js";
export {
  type Call,
  emptySession,
  type Phase,
  type Run,
  type Session,
  type StepState,
  type Thread,
} from "./session/session.js";
export * from "./steering/answer-review.js";
export type * from "./steering/context-strategy.js";
export type * from "./steering/hooks.js";
export type * from "./steering/loop-extension.js";
export * from "./steering/methods-of.js";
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
export * from "./trace/trace-builder.js";
