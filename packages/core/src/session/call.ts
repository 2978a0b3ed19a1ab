import type { SteeringPoint } from "../steering/loop-extension.js";
import type { Execution } from "../tools/capability.js";
import type { GuardedEffect } from "./effects.js";
import type { FrameState } from "./frames.js";
import type { CallRecord, CallResult, WaitKind } from "./records.js";

/** Where the loop hands over to the program's own code: an extension's callback, or a context strategy. */
export type CallbackPoint = SteeringPoint | "compaction";

/** Who asked for a call. Code is a tool that uses `callTool`, a callback, or a workflow's body. */
export type Origin =
  | { type: "model"; wireId?: string | undefined }
  | { type: "step"; step: string }
  | { type: "code"; parent: string }
  | { type: "code"; point: CallbackPoint; extension?: string | undefined }
  /**
   * `step` is the key that the code gave. `after`: the position of the last result that the code had been given.
   * `isInserted`: changed code added it at a point that the run had passed, and its result is given at that point.
   * `isUndoable`: the code may take it back, and so has to know whether it happened. `undoes`: the call that it takes back.
   * `anyOf`: what the waits have in common, of which only the first to end counts.
   * `isFinal`: the code has failed for good, so nothing that it has seen is ever tried again.
   */
  | {
      type: "code";
      step: string;
      after: number;
      isInserted?: true | undefined;
      isUndoable?: true | undefined;
      undoes?: string;
      anyOf?: string | undefined;
      isFinal?: true;
    };

/** What the outside world may have seen of a call. */
export type Effect = "none" | "possible" | "done";

export interface EffectFacts {
  effect: Effect;
  /**
   * Present while a `possible` effect may yet land, because its attempt did not end by itself. It names the process
   * that made the attempt, and is empty if no one process can be named.
   */
  inFlight?: string | undefined;
}

/** As a wait's `by`, the customer whose session it is. Anything else there is a staff role. */
export const OWNER = "owner";

/** What a call waits for. */
export interface Wait {
  /** What a decision answers. */
  id: string;
  kind: WaitKind;
  /** The position of the record that began it. */
  seq: number;
  /** The user's next message answers it. */
  isQuestion?: true | undefined;
  /** A digest of the tool's schema when the wait began. */
  fingerprint: string;
  reason?: string | undefined;
  /** Who may answer it. Any of the staff by default. */
  by?: string | undefined;
  /** Its deadline, in milliseconds since 1970. */
  until?: number | undefined;
  /** The name of the event that it is for. */
  event?: string | undefined;
  priority?: number | undefined;
  /** `onPending` has been told of it. */
  isAnnounced?: true | undefined;
}

export type CallState =
  /** Before its first attempt, or between two. `reason` says why the last one gave no result. */
  | { status: "requested"; reason?: string | undefined }
  | { status: "waiting"; wait: Wait }
  | { status: "running"; holder: string; effectBefore: Effect }
  | { status: "finished"; result: CallResult; seq: number };

/** The earlier call that a call repeats. With `key`, the repeat has taken over that call's key and its effect. */
export interface Repeat {
  callId: string;
  key?: string | undefined;
}

export interface Call extends EffectFacts {
  id: string;
  /** The position of the record that asked for it. */
  seq: number;
  tool: string;
  path: readonly string[];
  origin: Origin;
  state: CallState;
  /** What was asked for, raw. */
  proposed: string;
  /** What it runs with, after hooks and edits. */
  arguments: string;
  /** What the tool declared when it was last started or shown. */
  execution?: Execution | undefined;
  /** How many times it has started, and waited. */
  attempts: number;
  waits: number;
  /** `isEdit`: the person changed the arguments, and hooks have not seen the change. */
  approval?: { fingerprint: string; isEdit: boolean } | undefined;
  /** The `by` of each approval that these very arguments have had, with "" for one that had none. */
  approvedBy?: readonly string[] | undefined;
  /** A person has changed the arguments at some time, which the model must be told. */
  edited?: true | undefined;
  /** `isAllowed`: a person has let it run all the same. */
  repeats?: (Repeat & { isAllowed?: true }) | undefined;
  /** The session's nonce when the call was made, if a fork has since taken another. */
  nonce?: string | undefined;
  /** The name of the agent that works on it. A sub-agent has no effect of its own: its calls have them. */
  subAgent?: string | undefined;
  /** A wait below it has ended since it was last started. */
  isWoken?: true | undefined;
  /** The calls that it has made through `callTool`. */
  frame?: FrameState | undefined;
  /** The finished calls below it, at any depth, that have had effects or may have. */
  effectsBelow?: GuardedEffect[] | undefined;
}

const ROOT_PATH: readonly string[] = Object.freeze([]);
const REQUESTED: CallState = Object.freeze({ status: "requested" });

export function newCall(
  id: string,
  tool: string,
  args: string,
  origin: Origin,
  { seq, path = ROOT_PATH }: { seq: number; path?: readonly string[] | undefined },
): Call {
  return {
    id,
    seq,
    tool,
    path,
    origin,
    state: REQUESTED,
    effect: "none",
    proposed: args,
    arguments: args,
    execution: undefined,
    attempts: 0,
    waits: 0,
  };
}

/** How a record changes its own call. The reducer and the projection both go through here. */
export function updateCall(call: Call, record: CallRecord, holder: string): void {
  if (call.approvedBy && voidsApprovals(call, record)) call.approvedBy = undefined;
  if ("arguments" in record) call.arguments = record.arguments ?? call.arguments;
  if ("execution" in record) call.execution = record.execution;
  if ("repeats" in record) call.repeats = record.repeats ?? call.repeats;
  if ("effect" in record) setEffect(call, record);

  switch (record.type) {
    case "repeat_detected":
    case "tool_retrying":
      call.state = { status: "requested", reason: record.reason };
      return;
    case "tool_waiting": {
      const { pendingId: id, kind, seq, isQuestion, fingerprint, reason, by, until, event, priority } = record;
      const wait = { id, kind, seq, isQuestion, fingerprint, reason, by, until, event, priority };
      call.state = { status: "waiting", wait };
      call.waits++;
      if (kind === "approval") call.approval = undefined;
      return;
    }
    case "tool_decided": {
      const isEdit = record.arguments !== undefined;
      if (record.decision === "approve") {
        const { fingerprint = "", by = "" } = waitOf(call) ?? {};
        call.approval = { fingerprint, isEdit };
        call.approvedBy = [...(call.approvedBy ?? []), by];
      }
      if (isEdit) call.edited = true;
      if (record.decision === "retry") {
        setEffect(call, { effect: "none" });
        call.repeats &&= { ...call.repeats, isAllowed: true };
      }
      call.state = REQUESTED;
      return;
    }
    case "tool_started":
      call.state = { status: "running", holder, effectBefore: call.effect };
      call.attempts = record.attempt;
      if (call.isWoken) call.isWoken = undefined;
      if (!record.execution.readOnly && call.subAgent === undefined) call.effect = "possible";
      return;
    case "tool_finished":
      call.state = { status: "finished", result: record, seq: record.seq };
  }
}

/** Whoever has approved a call has not approved an edit of it, nor what a changed tool would make of it. */
function voidsApprovals(call: Call, record: CallRecord): boolean {
  if (record.type === "tool_decided") return record.arguments !== undefined;
  if (record.type !== "tool_waiting" || record.kind !== "approval") return false;
  return record.fingerprint !== call.approval?.fingerprint || (record.written ?? record.arguments) !== call.arguments;
}

/** From here on the call's progress is in the journal, so it is never in doubt. */
export function startSubAgent(call: Call, agent: string): void {
  call.subAgent = agent;
  call.effect = "none";
}

function setEffect(call: Call, { effect, inFlight }: EffectFacts): void {
  call.effect = effect;
  if (call.inFlight !== inFlight) call.inFlight = inFlight;
}

export function resultOf({ state }: Call): CallResult | undefined {
  return state.status === "finished" ? state.result : undefined;
}

export function waitOf({ state }: Call): Wait | undefined {
  return state.status === "waiting" ? state.wait : undefined;
}

export function isOpen({ state }: Call): boolean {
  return state.status !== "finished";
}

/** It has had an effect, or may have: itself, or through a finished call below it. */
export function hasActed({ effect, effectsBelow }: Call): boolean {
  return effect !== "none" || effectsBelow !== undefined;
}

/** The origin of a call that a workflow's body has asked for. */
export function isFromBody(origin: Origin): origin is Extract<Origin, { after: number }> {
  return "after" in origin;
}

export function stepOf({ origin }: Call): string | undefined {
  return "step" in origin ? origin.step : undefined;
}

/** Where a finished call's result comes among those that its code is given. */
export function placeOfResult({ origin, state }: Call): number {
  if ("isInserted" in origin && origin.isInserted) return origin.after + 0.5;
  return state.status === "finished" ? state.seq : Infinity;
}

/** The id of the tool call that made this one through `callTool`. */
export function parentOf({ origin }: Call): string | undefined {
  return "parent" in origin ? origin.parent : undefined;
}

/** The id of the call that started the sub-agent, or "" for the root. */
export function threadOf({ path }: { path?: readonly string[] | undefined }): string {
  return path?.at(-1) ?? "";
}
