// For Nonoka's own packages. Anything here may change in any release.
export { messageOf } from "./errors/nonoka-error.js";
export { canonicalJson, isObject, own } from "./json/json.js";
export { parseWithZod, type Validation } from "./json/schema.js";
export { findHistoryFault } from "./messages/history.js";
export { findPartFault, isMedia } from "./messages/media.js";
export { toolCallsOf } from "./messages/message.js";
export { excerpt, shortenResult } from "./messages/shorten.js";
export { catalogOf } from "./models/prices.js";
export { addSpend, emptyUsage } from "./models/usage.js";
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
export { helperCallsOf, pointOf } from "./session/helpers.js";
export { pendingCallsOf } from "./session/pending.js";
export {
  type Briefing,
  JOURNAL_FORMAT,
  type RecordDraft,
  type RecordedDecision,
  type RecordFields,
} from "./session/records.js";
export { applyRecord } from "./session/reducer.js";
export {
  type Call,
  type Effect,
  emptySession,
  isUnfinished,
  type Run,
  type Session,
  type Thread,
} from "./session/session.js";
export { answerReview, type ReviewState } from "./steering/answer-review.js";
export { methodsOf } from "./steering/methods-of.js";
export { isReceipt, isToolResponse } from "./tools/results.js";
export { isCapability, MAX_TIMEOUT_MS } from "./tools/tool-checks.js";
export { isLive, toolsOf } from "./tools/tool-registry.js";
export { TraceBuilder } from "./trace/trace-builder.js";
