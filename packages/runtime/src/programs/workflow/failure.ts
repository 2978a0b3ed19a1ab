import { CallFailedError, type Termination } from "@nonoka/core";
import {
  type Call,
  callOf,
  callsIn,
  isFromBody,
  isOpen,
  messageOf,
  resultOf,
  type Session,
  stepOf,
} from "@nonoka/core/internal";
import { dispatch } from "../../calls/dispatch.js";
import { Stop } from "../../control/stop.js";
import type { Journal } from "../../journal/writer.js";
import type { Body } from "./body.js";
import { finishWith } from "./record.js";

/** The key under which a failure is recorded before anything is undone, so that no deploy can let the body go on. */
export const FAILED = "#failed";

const MAX_MESSAGE_LENGTH = 4000;

export function terminationOf(error: unknown): Termination {
  const isOfStep = error instanceof CallFailedError && error.step;
  const { why } = isOfStep ? Stop.stepFailed(isOfStep, error.message) : Stop.from(error);
  const termination = why.kind === "fail" ? why.termination : { reason: "error" as const, message: messageOf(error) };
  return { ...termination, message: termination.message.slice(0, MAX_MESSAGE_LENGTH).toWellFormed() };
}

/** From here on, the workflow at this path only undoes. */
export function recordFailure(
  journal: Journal,
  path: readonly string[] | undefined,
  after: number,
  termination: Termination,
): void {
  const callId = `c${journal.session.length}`;
  journal.stage({
    type: "tool_requested",
    path,
    callId,
    tool: "w.fail",
    arguments: "{}",
    origin: { type: "code", step: FAILED, after, isFinal: true },
  });
  finishWith(journal, callOf(journal.session, callId), { ...termination });
}

/** Whether it has happened, or still may turn out to have. */
export function mayNeedUndo(call: Call | undefined): boolean {
  return call !== undefined && (isOpen(call) ? call.effect !== "none" : resultOf(call)?.status === "ok");
}

/** Whether an open call is a child workflow that would leave something behind if it were merely closed. */
export function hasUndosBelow(session: Session, call: Call): boolean {
  return callsOfChild(session, call).some(
    (each) => (isFromBody(each.origin) && each.origin.isUndoable && mayNeedUndo(each)) || hasUndosBelow(session, each),
  );
}

/** Makes the child workflows that are still open fail, so that they undo their work. Returns those that have yet to. */
export async function stopChildren({ frame, open }: Body, message: string): Promise<Set<Call>> {
  const { scope } = frame;
  const { journal } = scope;
  const undoing = new Set<Call>();
  for (const { call, work } of [...open.values()].reverse()) {
    if (work.type !== "call" || !hasUndosBelow(journal.session, call)) continue;
    const isToldAlready = callsOfChild(journal.session, call).some((each) => stepOf(each) === FAILED);
    if (!isToldAlready) recordFailure(journal, [...call.path, call.id], 0, { reason: "error", message });
    await dispatch(scope, call, work.tool, work.options);
    if (isOpen(call)) undoing.add(call);
  }
  return undoing;
}

function callsOfChild(session: Session, call: Call): Call[] {
  return callsIn(session, session.children[call.id]?.run.frames.main);
}
