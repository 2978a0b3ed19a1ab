import type { Json, JsonObject } from "../json/json.js";
import { mediaBytesOf } from "../messages/media.js";
import type { Citation, Message } from "../messages/message.js";
import { excerpt } from "../messages/shorten.js";
import type { FinishReason } from "../models/model-provider.js";
import { emptyUsage, type Spend, type TokenUsage, type Usage } from "../models/usage.js";
import type { PlanJson } from "../plan/plan-json.js";
import { type Call, threadOf } from "./call.js";
import type { GuardedEffects } from "./effects.js";
import type { FrameName, FrameState } from "./frames.js";
import { hasEnded, type Paradigm, type RunStatus, type Termination } from "./outcome.js";
import type { Received } from "./received.js";
import type { InheritedRule, KnownOriginal, RecordFields, ReplyAddress, ToolOutput } from "./records.js";
import type { Waits } from "./waits.js";

/** What a journal adds up to: all that is needed to do the next thing. Plain JSON, changed only by `applyRecord`. */
export interface Session {
  id: string;
  /** How many records have been applied. 0 for a session that does not exist. */
  length: number;
  /** What its idempotency keys begin with, and the position of the record that set that. */
  nonce: string;
  nonceSeq: number;
  /** The session that it is a fork of. */
  forkedFrom?: string | undefined;
  /** That session and those that it in turn came from, each as far as this one knows of its effects. */
  originals: KnownOriginal[];
  /** The nonce of its first record, which a fork shares with its originals. */
  firstNonce: string;
  /** The id of the first of its originals, or its own. */
  firstId: string;
  /** Present until a fork has all that it copies: the position where the copy ends. */
  copying?: number | undefined;
  owner?: string | undefined;
  tenant?: string | undefined;
  title: string;
  createdAt: number;
  updatedAt: number;
  /** The process that last took the run up, or undefined if it left cleanly. */
  holder?: string | undefined;
  /** The position of the last `history_rewound`. */
  rewoundAt?: number | undefined;
  /** Takeovers since the last progress. */
  takeovers: number;
  root: Thread;
  /** Sub-agents at work, by the call that started them. */
  children: Record<string, Thread>;
  /** Calls that are open, or whose results something open still needs. */
  calls: Record<string, Call>;
  guarded: GuardedEffects;
  waits: Waits;
  /** What has come in through the inbox, and has not yet been used. */
  received: Received;
  /** By pending id. */
  decisions: Record<string, PastDecision>;
  /** By request key: what was asked, and in which run. */
  requests: Record<string, { digest: string; run: number }>;
  /** The digests of the briefings that the journal holds. */
  briefings: string[];
  usage: Usage;
  /** What `usage` leaves out, for spend limits: tokens by model with no price, and guesses at unreported calls. */
  unpriced: Record<string, TokenUsage>;
  estimated: Estimate;
}

export type PastDecision = Pick<RecordFields["tool_decided"], "decision" | "digest" | "by" | "arguments"> & {
  run: number;
  seq: number;
  at: number;
};

type Estimate = NonNullable<Spend["estimate"]>;

/** One conversation. */
export interface Thread {
  /** The agent that it began with, and the one that has it now, if that is another. */
  agent: string;
  active?: string | undefined;
  /** What the model sees. Only appended to: a compaction puts a new array in its place. */
  context: Message[];
  /** Every message, with whole results. Kept only where a reader asks for it. */
  transcript?: Message[] | undefined;
  /** The size of the images and files in `context`. */
  mediaBytes: number;
  compactions: number;
  /** The digest of the briefing that its model was last given. */
  briefing?: string | undefined;
  /** The provider's count for the first `messages` of the context, which corrects our estimate. */
  measured?: { messages: number; tokens: number } | undefined;
  run: Run;
}

/** How far the journal has the current turn. A step with nobody to ask leaves no record, so phases can be skipped. */
export type Phase =
  /** There is a prompt, or the last batch has been reviewed. */
  | "ready"
  /** The extensions' `beforeTurn` decisions are recorded. */
  | "prepared"
  /** The model has replied with calls. */
  | "called"
  /** Each of those calls has its result. */
  | "observed"
  /** The model has replied with no calls. */
  | "answered"
  /** That answer has passed review. */
  | "accepted";

export interface Run {
  /** Counted from 1 within the session. */
  number: number;
  /** The position of its `run_started` record. */
  firstSeq: number;
  paradigm: Paradigm;
  task: string;
  metadata?: JsonObject | undefined;
  status: RunStatus;
  phase: Phase;
  turns: number;
  /** How many of them came before the user last answered a question. An answer renews the run's turns and handoffs, as a prompt would. */
  turnsBeforeAnswer?: number | undefined;
  steps: number;
  /** How many handoffs there have been, and the position of the last. */
  handoffs?: { count: number; seq: number } | undefined;
  /** A root's time so far, without pauses. For a sub-agent, its root's when it began. */
  activeMs: number;
  /** Its sub-agents' included. */
  usage: Usage;
  estimated: Estimate;
  /** The calls of the last reply, until the batch has been reviewed. */
  batch: string[];
  /** The few batches before it, newest first, which a compaction does not touch. */
  earlierBatches: Call[][];
  /** How many calls of `batch` have no result. */
  open: number;
  /** The last reply. Its text is the answer, once replacements are applied. */
  reply?:
    | { text: string; finish: FinishReason; refusal?: string | undefined; sources?: Citation[] | undefined }
    | undefined;
  /** Replies in a row that were cut off. */
  cutOffs: number;
  toolsDisabled: boolean;
  /** Set once a record has doomed the run, so that a crash before `run_ended` cannot save it. */
  failure?: Termination | undefined;
  /** The work has failed, and only `afterRun` is left to ask. */
  failing?: Termination | undefined;
  termination?: Termination | undefined;
  extensionState: Record<string, Json>;
  /** `afterRun` has been asked, and all that is left is to record the end. */
  concluded?: { termination: Termination | undefined } | undefined;
  /** `afterRun` has had effects, or may have, through calls that its frame no longer holds. */
  afterRunActed?: boolean | undefined;
  /** It has failed, and has said that it cannot be resumed. */
  isFinal?: true | undefined;
  /** What a workflow's body is given, how often that has begun again, and what it returned. */
  input?: Json | undefined;
  rounds: number;
  output?: ToolOutput | undefined;
  approval?: readonly InheritedRule[] | undefined;
  /** `owedFor`: the position of the run's end, until that has been sent. */
  replyTo?: (ReplyAddress & { owedFor?: number | undefined }) | undefined;
  /** It has been recorded for a worker to begin. */
  isDue?: true | undefined;
  /** The frame of a point's callbacks is kept until their decision is recorded. */
  frames: { [Name in FrameName]?: FrameState };
  /** `skipped` has the reason for each step that never ran because one before it was skipped. */
  plan?: { json: PlanJson; skipped: Record<string, string> } | undefined;
}

const TITLE_LENGTH = 120;

export function emptySession(id: string): Session {
  return {
    id,
    length: 0,
    nonce: "",
    nonceSeq: 0,
    originals: [],
    firstNonce: "",
    firstId: id,
    title: "",
    createdAt: 0,
    updatedAt: 0,
    takeovers: 0,
    root: emptyThread(""),
    children: {},
    calls: {},
    guarded: { byCall: {}, added: [] },
    waits: { pending: {}, decided: {}, log: [] },
    received: { position: -1, events: {}, eventBytes: 0, messages: [] },
    decisions: {},
    requests: {},
    briefings: [],
    usage: emptyUsage(),
    unpriced: {},
    estimated: { tokens: 0, costUsd: 0 },
  };
}

export function emptyThread(agent: string): Thread {
  return {
    agent,
    context: [],
    mediaBytes: 0,
    compactions: 0,
    run: { ...newRun(0, 0, "react", ""), status: "completed" },
  };
}

export function newRun(number: number, firstSeq: number, paradigm: Paradigm, task: string): Run {
  return {
    number,
    firstSeq,
    paradigm,
    task,
    status: "running",
    phase: "ready",
    turns: 0,
    steps: 0,
    activeMs: 0,
    usage: emptyUsage(),
    estimated: { tokens: 0, costUsd: 0 },
    batch: [],
    earlierBatches: [],
    open: 0,
    cutOffs: 0,
    rounds: 0,
    toolsDisabled: false,
    extensionState: {},
    frames: {},
  };
}

export function addMessage(thread: Thread, message: Message, whole: Message = message): void {
  thread.context.push(message);
  if (message.role !== "assistant") thread.mediaBytes += mediaBytesOf(message.content);
  thread.transcript?.push(whole);
}

export function addGuidance(thread: Thread, text: string): void {
  addMessage(thread, { role: "user", content: text, source: "guidance" });
}

/** What the user says during a run is part of what it has been asked. */
export function addToTask(run: Run, text: string): void {
  if (text) run.task += `\n\n${text}`;
}

export function nameAfter(session: Session, task: string): void {
  session.title = excerpt(task, TITLE_LENGTH);
}

export function isUnfinished({ root }: Session): boolean {
  return !hasEnded(root.run.status);
}

/** The run that a call is part of. */
export function runOf(session: Session, call: Call): Run {
  return (session.children[threadOf(call)] ?? session.root).run;
}
