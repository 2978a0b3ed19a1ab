import { type Call, hasActed, isOpen, openCallsBelow, waitOf } from "@nonoka/core/internal";
import { closeCalls } from "../calls/finish.js";
import { explainDoubt } from "../calls/resolve-setback.js";
import { stageWait } from "../calls/wait.js";
import type { Frame } from "./frame.js";

const BECAUSE = "the code that made it no longer asks for it";

/**
 * Sees to the recorded calls that the code did not ask for when it ran again. Their effects are guarded against a
 * repeat, and one in doubt still needs a person. Returns whether any waits.
 */
export function settleAbandonedCalls({ scope, unclaimed }: Frame): boolean {
  const { journal, path } = scope;
  for (const call of unclaimed.filter(isOpen)) {
    closeCalls(journal, openCallsBelow(journal.session, call), BECAUSE);
    if (call.effect !== "possible") closeCalls(journal, [call], BECAUSE);
    else if (!waitOf(call)) stageWait(journal, { call, tool: undefined, kind: "in_doubt", reason: reasonFor(call) });
  }
  const callIds = unclaimed.filter((call) => !isOpen(call) && hasActed(call)).map(({ id }) => id);
  if (callIds.length > 0) journal.stage({ type: "calls_abandoned", path, callIds });
  return unclaimed.some(isOpen);
}

/** Guards a recorded call's effects at once, since its code is about to ask for one of them by another way. */
export function abandonCall(frame: Frame, call: Call): void {
  const { journal, path } = frame.scope;
  frame.take(call);
  if (isOpen(call)) closeCalls(journal, [call], BECAUSE);
  journal.stage({ type: "calls_abandoned", path, callIds: [call.id] });
}

/** Closes open calls that nothing will wait for, and forgets them, so that code which asks again makes new ones. */
export function dropCalls(frame: Frame, calls: readonly Call[], because = BECAUSE): void {
  const { journal, path } = frame.scope;
  if (calls.length === 0) return;
  for (const call of calls) frame.take(call);
  closeCalls(journal, calls, because);
  journal.stage({ type: "calls_abandoned", path, callIds: calls.map(({ id }) => id) });
}

/** Makes pending whatever is in doubt in or below an open call, and returns whether anything is. */
export function askAboutDoubts({ scope: { journal } }: Frame, top: Call): boolean {
  const doubtful = [...openCallsBelow(journal.session, top), top].filter(
    (call) => call.effect === "possible" && waitOf(call)?.kind !== "external",
  );
  for (const call of doubtful)
    if (!waitOf(call)) stageWait(journal, { call, tool: undefined, kind: "in_doubt", reason: reasonFor(call) });
  return doubtful.length > 0;
}

function reasonFor(call: Call): string {
  return explainDoubt(call, `It was interrupted, and ${BECAUSE}.`);
}
