import { callOf, isInDoubt } from "@nonoka/core/internal";
import { closeOpenCalls, isBelow } from "../dispatch/close-calls.js";
import { stageWait } from "../dispatch/wait.js";
import type { Scope } from "../run/scope.js";
import { Stop } from "../run/stop.js";

const BECAUSE = "the callback that made it no longer asks for it";

/** Sees to the calls that a callback left open, and did not make again when it next ran. One in doubt still needs a person. */
export function settleStrays(scope: Scope, callIds: readonly string[] = []): void {
  const { journal } = scope;
  const strays = callIds.map((id) => callOf(journal.session, id)).filter(({ result }) => !result);
  for (const call of strays) {
    closeOpenCalls(journal, BECAUSE, isBelow(call));
    if (!isInDoubt(call)) closeOpenCalls(journal, BECAUSE, (other) => other === call);
    else if (!call.pending)
      stageWait(scope, {
        call,
        tool: undefined,
        kind: "in_doubt",
        text: call.arguments,
        reason: `It was interrupted, and ${BECAUSE}.`,
      });
  }
  if (strays.some(({ result }) => !result)) throw new Stop({ kind: "pause" });
}
