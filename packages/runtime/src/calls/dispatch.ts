import type { Capability } from "@nonoka/core";
import { type Call, isOpen } from "@nonoka/core/internal";
import { isThenable } from "../control/control.js";
import { Slot } from "../control/limiter.js";
import { keptDecisionFor } from "../journal/answers.js";
import { carryOut, lockCalls, stageDecision } from "./answers.js";
import { executeCall } from "./execute.js";
import { finishCalls, knownEffect } from "./finish.js";
import { type Preparation, prepareCall } from "./prepare.js";
import { type CallOptions, runsAlone } from "./prepared-call.js";
import type { CallScope } from "./scope.js";
import { stageWait } from "./wait.js";

/**
 * The one dispatcher. It takes a call as far as it can go: afterwards the call has a result, or it waits, or one below
 * it does. Throws only a `Stop` or a failed commit. Give `early` if the call has just been prepared.
 */
export async function dispatch(
  scope: CallScope,
  call: Call,
  tool: Capability | undefined,
  options?: CallOptions,
  early?: Preparation,
): Promise<void> {
  const { control, journal, limiter } = scope;
  const slot = new Slot(limiter, runsAlone(tool));
  const unlock = call.state.status === "waiting" ? lockCalls([call]) : undefined;
  try {
    const turn = slot.take();
    if (turn) await control.until(turn);
    const decision = unlock && keptDecisionFor(journal.session, call);
    if (decision) await carryOut(scope, stageDecision(journal, decision));
    if (decision && !isOpen(call)) return;
    for (let next = decision ? undefined : early; ; next = undefined) {
      const preparing = next ?? prepareCall(scope, call, tool, options);
      next = isThenable(preparing) ? await preparing : preparing;
      control.check();
      if (!isOpen(call)) return;
      if ("wait" in next) return stageWait(journal, next.wait);
      if ("result" in next) return await finishCalls(scope, [{ call, result: next.result, facts: knownEffect(call) }]);
      if (!(await executeCall(scope, next.prepared, slot))) return;
    }
  } finally {
    unlock?.();
    slot.giveUp();
  }
}
