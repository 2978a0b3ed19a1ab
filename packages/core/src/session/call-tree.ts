import { type Call, hasActed, isOpen, parentOf, waitOf } from "./call.js";
import type { Run, Session } from "./session.js";

export function callOf(session: Session, callId: string): Call {
  const call = session.calls[callId];
  if (!call) throw new Error(`call ${callId} is not open`);
  return call;
}

/** The calls of the model's latest reply, until their results are in the history. */
export function batchOf(session: Session, run: Run): Call[] {
  return run.batch.map((callId) => callOf(session, callId));
}

/** The tool or the sub-agent's call that a call is part of, then the one above that, and so on. */
export function callsAbove(session: Session, call: Call): Call[] {
  return ancestorsOf(call, (callId) => session.calls[callId]);
}

export function ancestorsOf(call: Call, find: (callId: string) => Call | undefined): Call[] {
  const callId = parentOf(call) ?? call.path.at(-1);
  const caller = callId === undefined ? undefined : find(callId);
  return caller ? [caller, ...ancestorsOf(caller, find)] : [];
}

/** The calls one level down: a tool's own, or those of a sub-agent's run. */
function callsBelow(session: Session, { id, frame, subAgent }: Call): Call[] {
  const child = subAgent === undefined ? undefined : session.children[id];
  return [...(frame?.calls ?? []), ...(child ? callIdsOf(child.run) : [])].map((callId) => callOf(session, callId));
}

/** At any depth, innermost first. */
export function openCallsBelow(session: Session, call: Call): Call[] {
  return callsBelow(session, call)
    .filter(isOpen)
    .flatMap((below) => [...openCallsBelow(session, below), below]);
}

/** The innermost of the open calls below a call that wait, or are in doubt. The call cannot finish before them. */
export function blockersBelow(session: Session, call: Call): Call[] {
  return callsBelow(session, call)
    .filter(isOpen)
    .flatMap((below) => {
      const deeper = blockersBelow(session, below);
      return deeper.length === 0 && (waitOf(below) || below.effect === "possible") ? below : deeper;
    });
}

/** An open call cannot simply be dropped: something of it has happened, may have, or is under way. */
export function hasBegun(session: Session, call: Call): boolean {
  return hasActed(call) || call.subAgent !== undefined || blockersBelow(session, call).length > 0;
}

export function forgetCall(session: Session, callId: string): void {
  const call = session.calls[callId];
  if (call) forgetCallsBelow(session, call);
  delete session.calls[callId];
}

export function forgetCallsBelow(session: Session, call: Call): void {
  if (!call.frame && call.subAgent === undefined) return;
  for (const { id } of callsBelow(session, call)) forgetCall(session, id);
  call.frame = undefined;
  delete session.children[call.id];
}

function callIdsOf({ batch, frames }: Run): string[] {
  return [...batch, ...Object.values(frames).flatMap(({ calls }) => calls)];
}
