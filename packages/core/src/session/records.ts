import type { ApprovalRule } from "../agent/agent.js";
import type { Json, JsonObject, JsonSchema } from "../json/json.js";
import type { MediaPart } from "../messages/media.js";
import type { AssistantMessage, Message, UserMessage } from "../messages/message.js";
import type { ModelErrorKind } from "../models/model-error.js";
import type { FinishReason, ToolDefinition } from "../models/model-provider.js";
import type { ModelSettings } from "../models/model-settings.js";
import type { Spend } from "../models/usage.js";
import type { PlanJson } from "../plan/plan-json.js";
import type { LoopDecision, SteeringPoint } from "../steering/loop-extension.js";
import type { Execution } from "../tools/capability.js";
import type { ReceiptFacts } from "../tools/results.js";
import type { CallbackPoint, EffectFacts, Origin, Repeat } from "./call.js";
import type { GuardedEffect } from "./effects.js";
import type { Paradigm, Termination } from "./outcome.js";

/** `session_created`, `run_started` and `run_resumed` carry it. A journal with a higher one is refused. */
export const JOURNAL_FORMAT = 2;

/** The waits that a person or a host answers. */
export type PendingKind = "approval" | "external" | "in_doubt";
export type WaitKind = PendingKind | "timer" | "event";

/** `rejected`: by a person or a hook. `not_run`: by a budget or a stop. `unknown`: it may have taken effect. */
export type CallStatus = "ok" | "error" | "rejected" | "not_run" | "unknown";

/** A result, encoded once. */
export interface ToolOutput {
  /** A string result as it is, or any other as JSON. */
  text: string;
  json?: true | undefined;
  media?: readonly MediaPart[] | undefined;
}

export interface CallResult {
  status: CallStatus;
  output: ToolOutput;
  receipt?: ReceiptFacts | undefined;
  /** Told to the model after the result: an edit, an exit code. */
  notes?: readonly string[] | undefined;
  /** Told to the model after the batch. */
  guidance?: string | undefined;
  protected?: true | undefined;
  /** How many characters the model sees, if not all. */
  shown?: number | undefined;
  /** The run's end closed it: neither the tool nor a person has had a say. */
  interrupted?: true | undefined;
  /** Its wait reached its deadline. */
  expired?: true | undefined;
  /** The position of the `event_received` whose data this is. */
  tookEvent?: number | undefined;
  /** The position of the `message_received` whose content this is: the user's answer to a question. */
  tookMessage?: number | undefined;
  /** Ends the run. For a `SafetyError`, that is the root's. */
  failure?: Termination | undefined;
}

export interface RecordedDecision extends Omit<LoopDecision<Json>, "failure"> {
  extension: string;
  failure?: Termination | undefined;
}

export interface Briefing {
  /** A prompt that is made from `deps` is not stored, since they never are. */
  system: string | { digest: string };
  tools: readonly ToolDefinition[];
  output?: JsonSchema | undefined;
  /** An agent's `providerOptions` are not stored either, since they may hold credentials. */
  settings: { models: readonly string[] } & Omit<ModelSettings, "providerOptions">;
}

/** The first `length` records of a session. */
export interface JournalPrefix {
  sessionId: string;
  length: number;
}

/** How far a fork knows of an original's effects. */
export interface KnownOriginal extends JournalPrefix {
  /** The last position in that stretch with no call open, from which the next look can begin, and the nonce there. */
  restart?: { seq: number; nonce: string } | undefined;
}

/** An approval rule of the run that started this one. A `when` cannot be stored, so the rule then always applies. */
export interface InheritedRule extends Omit<ApprovalRule, "when"> {
  hadCondition?: true | undefined;
}

/** The call, in another session, whose model is waiting to hear how this run ends. */
export interface ReplyAddress {
  sessionId: string;
  nonce: string;
  callId: string;
  tool: string;
}

/** A message that was sent to a session, known by the position of its `message_received`. */
export interface SentMessage {
  seq: number;
  message: UserMessage;
}

/** When a message is to reach the model. */
export interface Delivery {
  /** It waits for the end of the run, and not merely for the next turn. */
  afterRun?: true | undefined;
  /** Present if it may answer a question: the journal's length when it was sent, which says what had been asked. */
  seenLength?: number | undefined;
  /** The position of a kept message whose place it takes. The user's messages that were kept after that one go too. */
  replaces?: number | undefined;
}

/** Digests of a `requestId` and of what was asked. */
export interface RequestDigests {
  key: string;
  digest: string;
}

/** A decision that has been checked against its call, and needs no more of the program's code to be carried out. */
export interface CheckedDecision extends OfCall {
  pendingId: string;
  decision: "approve" | "reject" | "result" | "retry";
  digest: string;
  by?: string | undefined;
  /** An approval's edit, a rejection's reason, or a result. */
  arguments?: string | undefined;
  reason?: string | undefined;
  result?: CallResult | undefined;
}

/** A history, as ranges `[from, to)` of the one before it, and new messages. */
export type HistoryPieces = readonly (readonly [from: number, to: number] | Message)[];

/** A record that was made from the inbox's entry at this position. */
interface FromInbox {
  position: number;
}

interface OfCall {
  callId: string;
  tool: string;
}

/** The fields of each type of record. */
export interface RecordFields {
  session_created: {
    format: number;
    /** Random, so that no other session shares this one's idempotency keys, even under the same id. */
    nonce: string;
    agent: string;
    owner?: string | undefined;
    tenant?: string | undefined;
    forkedFrom?: JournalPrefix | undefined;
    /** In a fork, the id of the first of its originals. */
    firstId?: string | undefined;
  };
  /** Follows the records that a fork has copied. The calls before it keep the keys that they really had. */
  session_forked: { nonce: string };
  /** What a fork's original has done, or may have done, since the fork last looked. */
  effects_inherited: { from: KnownOriginal; effects: readonly GuardedEffect[] };
  /** With a `path`, a sub-agent's run. */
  run_started: {
    format: number;
    holder: string;
    agent: string;
    paradigm: Paradigm;
    prompt?: UserMessage | undefined;
    plan?: PlanJson | undefined;
    /** The position of the `message_received` that is its prompt. */
    received?: number | undefined;
    /** The agent that has the conversation, if that has been handed off. */
    active?: string | undefined;
    /** What a workflow's body is given. */
    input?: Json | undefined;
    approval?: readonly InheritedRule[] | undefined;
    replyTo?: ReplyAddress | undefined;
    /** Of a run that has no prompt to carry it. */
    metadata?: JsonObject | undefined;
    request?: RequestDigests | undefined;
  };
  /** `takeover`: the last holder died or froze. */
  run_resumed: { format: number; holder: string; takeover: boolean };
  /** `pending`: the ids of the first hundred. */
  run_paused: { pending: readonly string[]; wakeAt?: number | undefined };
  /** It needs only time or an event. `isDue`: it is yet to begin, and any worker may begin it. */
  run_waiting: { wakeAt?: number | undefined; isDue?: true | undefined };
  /** A workflow's body begins again with this input, and its calls so far are forgotten. */
  run_continued: { input?: Json | undefined };
  /** The holder shut down at a clean boundary. The run is still to be finished. */
  run_suspended: unknown;
  /** The work has failed and `afterRun` comes next, so that no crash can let the work go on after it has been undone. */
  run_failing: { termination: Termination };
  run_ended: {
    status: "completed" | "failed" | "cancelled";
    termination?: Termination | undefined;
    /** What a workflow's body returned. */
    output?: ToolOutput | undefined;
    /** It has failed and been undone, and cannot be resumed. */
    final?: true | undefined;
  };
  /** How the run ended has been sent to its `replyTo`. */
  result_sent: unknown;

  /** It is kept until a wait takes it. `sentAt`: when it reached the inbox. */
  event_received: FromInbox & { name: string; data?: Json | undefined; sentAt: number };
  /** It is kept until the model's next turn, or the next run. */
  message_received: FromInbox &
    Delivery & { message: UserMessage; sentAt: number; request?: RequestDigests | undefined };
  /** A prompt is about to rewind the conversation, so until then no kept message starts a run. */
  messages_held: FromInbox & { until: number };
  /** Messages that were kept enter the conversation. */
  messages_delivered: { messages: readonly SentMessage[] };
  /** They came while a process ran the session. They stand from here on, and each is carried out by a `tool_decided`. */
  decisions_received: FromInbox & { decisions: readonly CheckedDecision[] };
  /** `onPending` is about to be told of the pending calls. Those that it has not taken by `retryAt` are offered again. */
  pending_offered: { retryAt: number };
  pending_announced: FromInbox & { pendingIds: readonly string[] };

  /**
   * What the model is told from here on, beside the messages. `briefing` is absent if the session already has one
   * with this digest.
   */
  model_briefed: { digest: string; briefing?: Briefing | undefined };
  model_replied: { message: AssistantMessage; finish: FinishReason; refusal?: string | undefined; spend: Spend };
  /** `spend` is absent for a request that was turned away. */
  model_failed: {
    model: string;
    kind: ModelErrorKind | "timeout" | "aborted" | "discarded";
    message: string;
    spend?: Spend | undefined;
  };
  /** A reply to `generate`, outside the conversation. */
  aside_replied: { point: CallbackPoint; key: string; text: string; spend: Spend };
  /** From here on, the agent `to` has the conversation. */
  handed_off: { from: string; to: string };
  /**
   * What the records from position `from` on added to the conversation is dropped, and so are the messages that were
   * kept. `effects` are those that the model no longer sees, and `active` is the agent that had the conversation then.
   */
  history_rewound: {
    from: number;
    pieces: HistoryPieces;
    /** How many of the last pieces are results for calls that were open at `from`. */
    closing?: number | undefined;
    effects: readonly GuardedEffect[];
    active?: string | undefined;
  };
  context_compacted: {
    /**
     * `limit`: the history had come near the limit. `media_limit`: its images and files had passed theirs. In the other
     * cases the provider refused the request, and took it once it was shorter (`overflow`), or without `media`, earlier
     * `reasoning`, or the text of `refused` messages.
     */
    reason: "limit" | "media_limit" | "overflow" | "media" | "reasoning" | "refused";
    pieces: HistoryPieces;
    tokensBefore: number;
    tokensAfter: number;
  };
  /** `termination`: at `afterRun`, why the run had failed. */
  loop_steered: { point: SteeringPoint; decisions: readonly RecordedDecision[]; termination?: Termination | undefined };

  /** A call that no model asked for. A model's calls are in its reply. */
  tool_requested: OfCall & { arguments: string; origin: Origin };
  /** The call repeats an earlier one, and takes over its key and its effect. */
  repeat_detected: OfCall &
    EffectFacts & { repeats: Repeat; execution: Execution; reason: string; arguments?: string | undefined };
  tool_waiting: OfCall &
    EffectFacts & {
      pendingId: string;
      kind: WaitKind;
      /** What is shown, and what a decision is bound to. */
      arguments: string;
      /** The arguments before the schema completed them, if it did. */
      written?: string | undefined;
      /** A digest of the tool's schema. */
      fingerprint: string;
      execution: Execution;
      reason?: string | undefined;
      /** Who may answer: a staff role, or "owner". Any of the staff by default. */
      by?: string | undefined;
      /** The user's next message answers it. */
      isQuestion?: true | undefined;
      /** The deadline, and the name of the event that it is for. */
      until?: number | undefined;
      event?: string | undefined;
      /** Of the waits for one event, it goes to the one with the highest priority, and then to the oldest. */
      priority?: number | undefined;
      repeats?: Repeat | undefined;
      /** It is in doubt because an attempt failed, and was not merely interrupted. */
      failed?: true | undefined;
    };
  tool_decided: OfCall & {
    pendingId: string;
    /** `expire`: nobody answered by the deadline. */
    decision: "approve" | "reject" | "result" | "retry" | "expire";
    /** Tells a repeat of the decision from a contradiction. */
    digest: string;
    arguments?: string | undefined;
    by?: string | undefined;
  };
  /** The start marker. `arguments` is present if a hook has changed them. */
  tool_started: OfCall & { attempt: number; execution: Execution; arguments?: string | undefined };
  /** The attempt is over with no result, and the call stays open. `failed`: it was not merely interrupted or held up. */
  tool_retrying: OfCall & EffectFacts & { reason: string; failed?: true | undefined };
  tool_finished: OfCall & EffectFacts & CallResult;
  /** Finished calls of one frame that its code no longer asks for. They are forgotten, and their effects guarded. */
  calls_abandoned: { callIds: readonly string[] };
  step_skipped: { step: string; reason: string };
}

export type RecordType = keyof RecordFields;

/** A record as the runtime proposes it. `path` leads to the sub-agent that it concerns. */
export type RecordDraft<Type extends RecordType = RecordType> = {
  [Each in Type]: { type: Each; path?: readonly string[] | undefined } & RecordFields[Each];
}[Type];

/** One change to a session. `seq` is its position in the journal, and `at` is in milliseconds since 1970. */
export type JournalRecord<Type extends RecordType = RecordType> = RecordDraft<Type> & { seq: number; at: number };

/** A record that concerns one call. */
export type CallRecord = Extract<JournalRecord, OfCall>;
