// For Nonoka's own packages. Anything here may change in any release.

export { isAgent } from "./agent/agent.js";
export { agentsWithin } from "./agent/agents-within.js";
export { handoffsOf, handoffToolName, teamOf } from "./agent/handoffs.js";
export { messageOf } from "./errors/nonoka-error.js";
export { findDroppedKeys } from "./json/dropped-keys.js";
export { findInexactNumber, parseExactJson } from "./json/exact-numbers.js";
export { canonicalJson, isObject, own } from "./json/json.js";
export { mapSchema } from "./json/json-schema.js";
export { findJsonExcess, MAX_JSON_DEPTH } from "./json/json-size.js";
export { LastPage, PAGE_BYTES } from "./json/last-page.js";
export { plainFormOf } from "./json/plain-form.js";
export { redactKnown } from "./json/redact.js";
export { jsonSchemaOf, parseWithZod, type Validation } from "./json/schema.js";
export { withoutUnsetFields } from "./json/unset-fields.js";
export { findHistoryFault } from "./messages/history.js";
export { findPartFault, isMedia, mediaBytesOf } from "./messages/media.js";
export { isFromPerson, sinceLastReply, toolCallsOf } from "./messages/message.js";
export { answerOf, commentaryOf, sourcesOf, vendorToolsOf } from "./messages/reply.js";
export { excerpt, shortenResult } from "./messages/shorten.js";
export { providerOf } from "./models/model-name.js";
export { REASONING_EFFORTS } from "./models/model-settings.js";
export { catalogOf, findPriceFault } from "./models/prices.js";
export { mentions } from "./models/provider-kit/attempt.js";
export { addSpend, emptyUsage } from "./models/usage.js";
export { argumentsOf, argumentsText, canonicalArguments, sameArguments } from "./session/arguments.js";
export {
  type Call,
  type CallbackPoint,
  type EffectFacts,
  hasActed,
  isFromBody,
  isOpen,
  OWNER,
  parentOf,
  placeOfResult,
  type Repeat,
  resultOf,
  stepOf,
  threadOf,
  type Wait,
  waitOf,
} from "./session/call.js";
export { CallLog } from "./session/call-log.js";
export { batchOf, blockersBelow, callOf, callsAbove, hasBegun, openCallsBelow } from "./session/call-tree.js";
export { findDecisionFault } from "./session/decision-checks.js";
export {
  effectOf,
  type GuardCause,
  type GuardedEffect,
  idempotencyKeyOf,
  isAtOrBelow,
  MAX_EFFECTS_LISTED,
  undoneBy,
} from "./session/effects.js";
export { callsIn, type FrameState, frameOf } from "./session/frames.js";
export { hasConversation, hasEnded } from "./session/outcome.js";
export { pendingCallOf, pendingCallsOf } from "./session/pending.js";
export { bytesOfEvent, type KeptEvent, type KeptMessage, MAX_KEPT_EVENT_BYTES } from "./session/received.js";
export {
  type Briefing,
  type CallRecord,
  type CheckedDecision,
  type Delivery,
  type InheritedRule,
  JOURNAL_FORMAT,
  type KnownOriginal,
  type RecordDraft,
  type RecordedDecision,
  type RecordFields,
  type ReplyAddress,
  type RequestDigests,
  type SentMessage,
} from "./session/records.js";
export { applyRecord } from "./session/reducer.js";
export { withoutRewound } from "./session/rewound.js";
export { afterRunHasActed } from "./session/run-rules.js";
export { emptySession, isUnfinished, type Run, type Session, type Thread } from "./session/session.js";
export { stepStateOf, stepStatesOf } from "./session/steps.js";
export { isForAnswer, type PendingWait, waitingForAnswers } from "./session/waits.js";
export { waysOut, withoutWaysOut } from "./session/ways-out.js";
export { answerReview, type ReviewState } from "./steering/answer-review.js";
export { findLoopDecisionFault } from "./steering/loop-decision-checks.js";
export { methodsOf } from "./steering/methods-of.js";
export { DURATION, parseDuration } from "./time/duration.js";
export {
  type AnySchema,
  checkKeyOwner,
  type KeyedContext,
  type KeyedToolOptions,
  type KeyOwner,
  keyedTool,
  type Once,
  rolledBack,
  type ToolFor,
} from "./tools/keyed-tool.js";
export { fitsPattern } from "./tools/name-pattern.js";
export { findReceiptFault } from "./tools/receipt-checks.js";
export { isReceipt, isToolResponse } from "./tools/results.js";
export { decodeResult, encodeResult } from "./tools/stored-result.js";
export { BACKGROUND_AGENT, SUB_AGENT, subAgentOf, withBackgroundAgents } from "./tools/sub-agent.js";
export { ANY_ARGUMENTS, findCallOptionsFault, isCapability, MAX_TIMEOUT_MS } from "./tools/tool-checks.js";
export { isLive, toolsOf } from "./tools/tool-registry.js";
export { TraceBuilder } from "./trace/trace-builder.js";
export { findEvent, isEvent } from "./workflow/event.js";
export { isName, NAME } from "./workflow/names.js";
export { isSchedule } from "./workflow/schedule.js";
export { isWorkflow } from "./workflow/workflow.js";
