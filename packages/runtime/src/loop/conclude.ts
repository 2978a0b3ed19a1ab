import type { Termination } from "@nonoka/core";
import { helperCallsOf, messageOf } from "@nonoka/core/internal";
import { warn } from "../run/emit.js";
import { assertCanGoOn, type Scope } from "../run/scope.js";
import { Stop } from "../run/stop.js";
import { steer } from "../steering/steer.js";
import { settleStrays } from "../steering/strays.js";

/**
 * Does an agent's work, then gives its extensions the last word. Returns why it stopped, or nothing if it completed.
 * `endsRun` says which failures are the end of this run: a sub-agent may outlive one.
 */
export async function runToEnd(
  scope: Scope,
  work: (scope: Scope) => Promise<void>,
  endsRun: (stop: Stop) => boolean,
): Promise<Stop | undefined> {
  const { run } = scope.thread;
  let isDone = false;
  try {
    if (!run.concluded) {
      assertCanGoOn(scope);
      await work(scope);
      isDone = true;
      await steer(scope, "afterRun");
    }
    const termination = run.concluded?.termination;
    if (!termination) settleStrays(scope, helperCallsOf(run));
    return termination && new Stop({ kind: "fail", termination, shared: termination.reason === "safety" });
  } catch (error) {
    // What was thrown may be only a symptom of the stop, such as an aborted request.
    const stop = scope.control.stop ?? Stop.from(error);
    if (stop.why.kind === "fail" && !isDone && endsRun(stop)) await reportFailure(scope, stop.why.termination);
    return stop;
  }
}

async function reportFailure(scope: Scope, termination: Termination): Promise<void> {
  try {
    await steer(scope, "afterRun", termination);
  } catch (error) {
    if (!(error instanceof Stop)) warn(scope, `An extension threw after the run had failed: ${messageOf(error)}`);
  }
}
