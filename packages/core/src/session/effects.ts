import { canonicalArguments } from "./arguments.js";
import type { CallResult } from "./records.js";
import type { Call, Effect, Session } from "./session.js";

const MAX_UNRESOLVED = 1000;

export function idempotencyKeyOf(session: Session, call: Call): string {
  return call.key ?? `${session.nonce}-${call.id}`;
}

/** It has no result, and one of its own attempts may have taken effect. */
export function isInDoubt(call: Call): boolean {
  return !call.result && (call.marker !== undefined || call.mayHaveLanded === true) && !call.execution?.readOnly;
}

/** The innermost of the calls that it made through `callTool` that are in doubt, or wait. */
export function nestedDoubts(session: Session, call: Call): Call[] {
  return (call.nested ?? []).flatMap((id) => {
    const nested = session.calls[id];
    if (!nested || nested.result) return [];
    const below = nestedDoubts(session, nested);
    return below.length === 0 && (isInDoubt(nested) || nested.pending) ? nested : below;
  });
}

/** An open call has done something, or may have: itself, or through the calls below it. */
export function hasBegunToAct(session: Session, call: Call): boolean {
  return (
    isInDoubt(call) ||
    call.effects !== undefined ||
    call.id in session.children ||
    nestedDoubts(session, call).length > 0
  );
}

/** The effects that a call must not repeat unasked: the session's, and those of what the calls above it repeat. */
export function effectsToGuard(session: Session, call: Call): Effect[] {
  return [...callsAbove(session, call).flatMap(({ earlierEffects }) => earlierEffects ?? []), ...session.unresolved];
}

/** Keeps what a finished call has done: for the calls above it, and for a repeat of it. */
export function noteEffect(session: Session, call: Call, { status, mayHaveActed, pausesRepeat }: CallResult): void {
  // A sub-agent's own calls have spoken for it.
  const hadEffect =
    (status === "ok" || status === "unknown" || mayHaveActed) &&
    !call.execution?.readOnly &&
    !(call.id in session.children);
  const callers = hadEffect ? callsAbove(session, call) : [];
  if (callers.length === 0 && !pausesRepeat) return;

  const args = canonicalArguments(call.arguments);
  const effect = {
    callId: call.id,
    tool: call.tool,
    arguments: args,
    key: idempotencyKeyOf(session, call),
    isCertain: status === "ok",
  };
  for (const caller of callers) {
    caller.effects ??= [];
    caller.effects.push(effect);
  }
  if (!pausesRepeat) return;
  const proposed = canonicalArguments(call.proposed);
  session.unresolved = [
    ...session.unresolved.slice(1 - MAX_UNRESOLVED),
    { ...effect, proposed: proposed === args ? undefined : proposed, below: effectsBelow(call) },
  ];
}

/** What has been done below a call, and below the one that it repeats. */
export function effectsBelow({ earlierEffects = [], effects = [] }: Call): Effect[] {
  return [...earlierEffects, ...effects];
}

/** A person has said what became of the call that this one repeats. That says nothing of the effects below it. */
export function resolveRepeated(session: Session, call: Call): void {
  const isOther = ({ callId }: Effect): boolean => callId !== call.repeats;
  const repeated = effectsToGuard(session, call).findLast((effect) => !isOther(effect));
  if (repeated?.below) call.earlierEffects = [...repeated.below];
  session.unresolved = session.unresolved.filter(isOther);
  for (const caller of callsAbove(session, call)) caller.earlierEffects &&= caller.earlierEffects.filter(isOther);
}

function callsAbove(session: Session, { parent, path }: Call): Call[] {
  const callId = parent ?? path.at(-1);
  const caller = callId === undefined ? undefined : session.calls[callId];
  return caller ? [caller, ...callsAbove(session, caller)] : [];
}
