import type { Json } from "../json/json.js";
import type { Message } from "../messages/message.js";
import type { FinishReason } from "../models/model-provider.js";
import { emptyUsage, type Spend, type TokenUsage, type Usage } from "../models/usage.js";
import type { PlanJson } from "../plan/plan-json.js";
import type { SteeringPoint } from "../steering/loop-extension.js";
import type { Execution } from "../tools/capability.js";
import type { Paradigm, RunStatus, Termination } from "./outcome.js";
import type { CallResult, PendingKind, ToolOutput } from "./records.js";

/** What a journal adds up to: all that is needed to do the next thing. Plain JSON, changed only by `applyRecord`. */
export interface Session {
  id: string;
  /** How many records have been applied. 0 for a session that does not exist. */
  length: number;
  nonce: string;
  owner?: string | undefined;
  title: string;
  createdAt: number;
  updatedAt: number;
  /** The process that last took the run up, or undefined if it left cleanly. */
  holder?: string | undefined;
  /** Takeovers since the last progress. */
  takeovers: number;
  root: Thread;
  /** Sub-agents at work, by the call that started them. */
  children: Record<string, Thread>;
  /** Calls that are open, or whose results something open still needs. */
  calls: Record<string, Call>;
  /** The latest calls that ended badly and may have had effects. The same call again must pause. */
  unresolved: Effect[];
  /** By pending id, and by request key: what was asked, and in which run. */
  decisions: Record<string, { digest: string; run: number }>;
  requests: Record<string, { digest: string; run: number }>;
  /** The digests of the briefings that the journal holds. */
  briefings: string[];
  usage: Usage;
  /** What `usage` leaves out, for spend limits: tokens by model with no price, and guesses at unreported calls. */
  unpriced: Record<string, TokenUsage>;
  estimated: Estimate;
}

type Estimate = NonNullable<Spend["estimate"]>;

/** One agent's conversation. */
export interface Thread {
  agent: string;
  /** What the model sees. Only appended to: a compaction puts a new array in its place. */
  context: Message[];
  /** Every message, with whole results. Kept only where a reader asks for it. */
  transcript?: Message[] | undefined;
  compactions: number;
  /** The digest of the briefing that its model was last given. */
  briefing?: string | undefined;
  /** The provider's count for the first `messages` of the context, which corrects our estimate. */
  measured?: { messages: number; tokens: number } | undefined;
  run: Run;
}

/**
 * What the journal has of the current turn. `observed`: a batch's results. `ready`: what extensions made of them, or a
 * prompt. `prepared`: their word before the turn. Then a reply that has `called` or `answered`, and its being `accepted`.
 * A step at which there is nobody to ask leaves no record, so the first three may each be followed by a reply.
 */
export type Phase = "ready" | "prepared" | "called" | "observed" | "answered" | "accepted";

export interface Run {
  /** Counted from 1 within the session. */
  number: number;
  /** The position of its `run_started` record. */
  firstSeq: number;
  paradigm: Paradigm;
  task: string;
  status: RunStatus;
  phase: Phase;
  turns: number;
  steps: number;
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
  reply?: { text: string; finish: FinishReason; refusal?: string | undefined } | undefined;
  /** Replies in a row that were cut off. */
  cutOffs: number;
  toolsDisabled: boolean;
  /** Set once a record has doomed the run, so that a crash before `run_ended` cannot save it. */
  failure?: Termination | undefined;
  termination?: Termination | undefined;
  extensionState: Record<string, Json>;
  /** `afterRun` has been asked, and all that is left is to record the end. */
  concluded?: { termination: Termination | undefined } | undefined;
  /**
   * What the callbacks at each point have done through their context. It is kept until that point's decision is
   * recorded, so that a callback that has to run again finds it.
   */
  helpers: { [Point in HelperPoint]?: { calls: string[]; asides: Record<string, string> } };
  plan?: { json: PlanJson; steps: Record<string, StepState> } | undefined;
}

export type HelperPoint = SteeringPoint | "compaction";

export type StepState =
  | { status: "open"; callId: string }
  | { status: "ok"; output: ToolOutput }
  | { status: "failed" | "skipped"; reason: string; interrupted?: true | undefined };

export interface Call {
  id: string;
  /** The idempotency key of an earlier call, which it has taken over. */
  key?: string | undefined;
  tool: string;
  path: readonly string[];
  /** What the caller asked for, raw. */
  proposed: string;
  /** What it runs with, after hooks and edits. */
  arguments: string;
  wireId?: string | undefined;
  step?: string | undefined;
  parent?: string | undefined;
  /** The point and the name of the callback that made it, with a space between. */
  helper?: string | undefined;
  /** The calls that it has made through `callTool`. */
  nested?: string[] | undefined;
  /** The calls below it, nested or a sub-agent's, that have had effects or may have. */
  effects?: Effect[] | undefined;
  /** The id of the call that it repeats, and the effects below that one, none of which may silently happen again. */
  repeats?: string | undefined;
  earlierEffects?: Effect[] | undefined;
  attempts: number;
  /** What the tool declared when it was last started or shown. */
  execution?: Execution | undefined;
  /** A start marker that nothing has resolved. `isOver`: the attempt has ended, and can no longer land. */
  marker?: { holder: string | undefined; isOver?: true | undefined } | undefined;
  /** An earlier attempt may have taken effect. */
  mayHaveLanded?: true | undefined;
  /** How many times it has waited. */
  waits: number;
  pending?: { id: string; kind: PendingKind; fingerprint: string; reason?: string | undefined } | undefined;
  /** `edited`: the person changed the arguments, and hooks have not seen the change. */
  approval?: { fingerprint: string; edited: boolean } | undefined;
  /** A person has changed the arguments, which the model must be told. */
  edited?: true | undefined;
  result?: CallResult | undefined;
}

/** A finished call that has had an effect, or may have. */
export interface Effect {
  callId: string;
  tool: string;
  /** As canonical JSON. `proposed` is present if it ran with other arguments than it was asked for. */
  arguments: string;
  proposed?: string | undefined;
  key: string;
  isCertain: boolean;
  below?: Effect[] | undefined;
}

export function emptySession(id: string): Session {
  return {
    id,
    length: 0,
    nonce: "",
    title: "",
    createdAt: 0,
    updatedAt: 0,
    takeovers: 0,
    root: emptyThread(""),
    children: {},
    calls: {},
    unresolved: [],
    decisions: {},
    requests: {},
    briefings: [],
    usage: emptyUsage(),
    unpriced: {},
    estimated: { tokens: 0, costUsd: 0 },
  };
}

export function emptyThread(agent: string): Thread {
  return { agent, context: [], compactions: 0, run: { ...newRun(0, 0, "react", ""), status: "completed" } };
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
    toolsDisabled: false,
    extensionState: {},
    helpers: {},
  };
}

export function addMessage(thread: Thread, message: Message, whole: Message = message): void {
  thread.context.push(message);
  thread.transcript?.push(whole);
}

export function addGuidance(thread: Thread, text: string): void {
  addMessage(thread, { role: "user", content: text, source: "guidance" });
}

export function isUnfinished({ root }: Session): boolean {
  return root.run.status === "running" || root.run.status === "paused";
}
