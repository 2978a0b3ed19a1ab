import {
  type Call,
  type CallbackPoint,
  hasActed,
  isFromBody,
  isOpen,
  type Origin,
  placeOfResult,
  resultOf,
  stepOf,
} from "./call.js";
import { callOf, forgetCall } from "./call-tree.js";
import type { Run, Session } from "./session.js";

/**
 * What a piece of code has done so far, which it finds again when it has to run again. A tool's call has one frame, a
 * plan and a workflow's body have one, and all the callbacks at one point of the loop share one.
 */
export interface FrameState {
  /** In the order in which they were asked for. */
  calls: string[];
  /** How many there have been, forgotten ones included. */
  requested: number;
  /** What `generate` gave, by key. */
  replies: Record<string, string>;
  /** In a workflow's: a call's id for each time that it has finished, or could go on after a wait. */
  changed?: string[];
  /** In a workflow's: the key of each call that has been forgotten. */
  forgotten?: string[];
  /** In a workflow's: the last result that led to an effect, if that call has since been forgotten. */
  actedAfter?: number;
}

export type FrameName = CallbackPoint | "plan" | "main";

/** The frame that the calls of this origin are kept in, if it has any yet. */
export function frameOf(session: Session, run: Run, origin: Origin): FrameState | undefined {
  if (origin.type === "model") return undefined;
  return "parent" in origin ? callOf(session, origin.parent).frame : run.frames[nameOf(origin)];
}

function nameOf(origin: Origin): FrameName {
  return "point" in origin ? origin.point : isFromBody(origin) ? "main" : "plan";
}

export function openFrame(session: Session, run: Run, origin: Origin): FrameState {
  const known = frameOf(session, run, origin);
  if (known) return known;
  const frame: FrameState = { calls: [], requested: 0, replies: {} };
  if (isFromBody(origin)) Object.assign(frame, { changed: [], forgotten: [] });
  if ("parent" in origin) callOf(session, origin.parent).frame = frame;
  else run.frames[nameOf(origin)] = frame;
  return frame;
}

export function callsIn(session: Session, frame: FrameState | undefined): Call[] {
  return frame?.calls.map((callId) => callOf(session, callId)) ?? [];
}

export function closeFrame(session: Session, run: Run, name: FrameName): void {
  const frame = run.frames[name];
  if (!frame) return;
  for (const callId of frame.calls) forgetCall(session, callId);
  delete run.frames[name];
}

/** The code will make these calls anew when it next runs. */
export function forgetCalls(
  session: Session,
  frame: FrameState | undefined,
  isForgotten: (call: Call) => boolean,
): void {
  if (!frame) return;
  const forgotten = new Set(frame.calls.filter((callId) => isForgotten(callOf(session, callId))));
  for (const callId of forgotten) {
    const call = callOf(session, callId);
    frame.forgotten?.push(stepOf(call) as string);
    if (isFromBody(call.origin) && hasActed(call))
      frame.actedAfter = Math.max(frame.actedAfter ?? 0, call.origin.after);
    forgetCall(session, callId);
  }
  frame.calls = frame.calls.filter((callId) => !forgotten.has(callId));
}

/**
 * For code that is tried again because it failed. A failure that the code went on to act upon stays: if that call
 * succeeded now, the code would take its other branch as well.
 */
export function forgetLastFailures(
  session: Session,
  frame: FrameState | undefined,
  isFailure: (call: Call) => boolean,
): void {
  const calls = callsIn(session, frame);
  if (calls.some(({ origin }) => "isFinal" in origin)) return;
  const lastAct = calls
    .filter((call) => hasActed(call) || isOpen(call) || resultOf(call)?.tookEvent !== undefined)
    .reduce(
      (last, { origin, seq }) => Math.max(last, isFromBody(origin) ? origin.after : seq),
      frame?.actedAfter ?? -1,
    );
  forgetCalls(session, frame, (call) => !isOpen(call) && placeOfResult(call) > lastAct && isFailure(call));
}
