// What a program uses. Authors of providers and stores also have `/provider` and `/store`.
export type { Agent, AgentSettings, ApprovalRule, RuntimeLimits } from "./agent/agent.js";
export { type AgentOptions, defineAgent } from "./agent/define-agent.js";
export { type PromptTemplate, prompt } from "./agent/prompt.js";
export type { Skill } from "./agent/skills.js";
export { type Decided, DecisionConflictError } from "./errors/decision-conflict.js";
export { type ErrorCode, NonokaError } from "./errors/nonoka-error.js";
export {
  CallFailedError,
  OutcomeUnknownError,
  RefusedError,
  SafetyError,
  TransientError,
} from "./errors/tool-errors.js";
export type { AfterJson, Json, JsonObject, JsonSchema } from "./json/json.js";
export { redact } from "./json/redact.js";
export type { MemoryBackend, MemoryEntry, NewMemory } from "./memory/memory-backend.js";
export { memoryScopeOf } from "./memory/memory-scope.js";
export { splitExchanges } from "./messages/history.js";
export { file, image, type MediaPart, type MediaSource } from "./messages/media.js";
export {
  type AssistantMessage,
  type AssistantPart,
  type AssistantTextPart,
  type Citation,
  type Content,
  type ContentPart,
  type Message,
  type ReasoningPart,
  type TextPart,
  type ToolCallPart,
  type ToolMessage,
  textOf,
  type UserMessage,
} from "./messages/message.js";
export { ModelError, type ModelErrorKind, type ModelErrorOptions } from "./models/model-error.js";
export type {
  FinishReason,
  ModelCapabilities,
  ModelDelta,
  ModelProvider,
  ModelReply,
  ModelRequest,
  ReplyPart,
  ToolDefinition,
} from "./models/model-provider.js";
export type { ModelSettings, ReasoningEffort, ToolChoice } from "./models/model-settings.js";
export type { ModelCatalog, ModelPrice, PriceTable } from "./models/prices.js";
export type { Spend, TokenUsage, Usage } from "./models/usage.js";
export { type PlanBuilder, plan } from "./plan/builder.js";
export type { PlanNode } from "./plan/graph.js";
export { Plan } from "./plan/plan.js";
export type { PlanJson, PlanStep, StepOptions } from "./plan/plan-json.js";
export { type Ref, ref } from "./plan/ref.js";
export type { Effect, Origin } from "./session/call.js";
export type { LiveEvent, RunEvent } from "./session/events.js";
export type { Paradigm, RunStatus, Termination, TerminationReason } from "./session/outcome.js";
export type { Decision, PendingCall } from "./session/pending.js";
export type {
  CallResult,
  CallStatus,
  JournalRecord,
  PendingKind,
  RecordType,
  ToolOutput,
  WaitKind,
} from "./session/records.js";
export type { StepState } from "./session/steps.js";
export type {
  CompletionContract,
  CompletionRule,
  Evaluator,
  JudgedAnswer,
  Reflection,
  Verdict,
} from "./steering/answer-review.js";
export type { CompactionContext, ContextStrategy } from "./steering/context-strategy.js";
export type { HookEvents, Hooks, Interception, Interceptor, ToolCallInfo } from "./steering/hooks.js";
export type {
  AnswerContext,
  ExtensionContext,
  LoopDecision,
  LoopExtension,
  SteeringPoint,
} from "./steering/loop-extension.js";
export type { Middleware, ModelCallInput, ToolCallInput, TurnInput } from "./steering/middleware.js";
export type { FinishedCall, GenerateOptions, SteeringContext } from "./steering/steering-context.js";
export type { CheckpointStore } from "./store/checkpoint-store.js";
export type { Clock } from "./time/clock.js";
export type { Duration } from "./time/duration.js";
export type {
  Awaitable,
  Capability,
  Execution,
  Recovery,
  RetryPolicy,
  Tool,
  ToolApproval,
} from "./tools/capability.js";
export {
  type Receipt,
  type ReceiptFacts,
  receipt,
  type ToolResponse,
  toolResponse,
  type Unwrapped,
  type WorkspaceAttestation,
} from "./tools/results.js";
export type { CallTool, RunContext, RunInfo } from "./tools/run-context.js";
export { type ExternalToolOptions, externalTool, type ToolOptions, tool, toolWith } from "./tools/tool.js";
export { type LiveTools, ToolRegistry, type ToolSource } from "./tools/tool-registry.js";
export type { SpanKind, Trace, TraceSpan } from "./trace/trace.js";
export type { Undo, WorkflowCallOptions, WorkflowContext, WorkflowStepOptions } from "./workflow/context.js";
export { event, type WorkflowEvent } from "./workflow/event.js";
export { type Schedule, type ScheduleOptions, schedule } from "./workflow/schedule.js";
export { type Workflow, type WorkflowOptions, workflow } from "./workflow/workflow.js";
