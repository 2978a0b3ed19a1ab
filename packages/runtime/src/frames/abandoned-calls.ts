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

function reasonFor(call: Call): string {
  return explainDoubt(call, `It was interrupted, and ${BECAUSE}.`);
}
