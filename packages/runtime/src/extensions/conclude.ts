import type { Termination } from "@nonoka/core";
import { type CallbackPoint, messageOf } from "@nonoka/core/internal";
import { Stop } from "../control/stop.js";
import { warn } from "../observe/emit.js";
import { assertCanGoOn } from "../observe/scope.js";
import { settleLeftovers } from "./callbacks.js";
import type { AgentScope } from "./scope.js";
import { steer } from "./steer.js";

/**
 * Does an agent's work, then gives its extensions the last word. Returns why it stopped, or nothing if it completed.
 * `endsRun` says which failures are the end of this run: a sub-agent may outlive one.
 */
export async function runToEnd(
  scope: AgentScope,
  work: (scope: AgentScope) => Promise<void>,
  endsRun: (stop: Stop) => boolean,
): Promise<Stop | undefined> {
  const { run } = scope.thread;
  if (run.failing && !run.concluded) return reportFailure(scope, run.failing);
  let isDone = false;
  try {
    if (!run.concluded) {
      assertCanGoOn(scope);
      await work(scope);
      isDone = true;
      await steer(scope, "afterRun");
    }
    if (run.concluded?.termination) return stopFor(run.concluded.termination);
    for (const name of Object.keys(run.frames))
      if (name !== "plan" && name !== "main") settleLeftovers(scope, name as CallbackPoint);
    return undefined;
  } catch (error) {
    // What was thrown may be only a symptom of the stop, such as an aborted request.
    const stop = scope.control.stop ?? Stop.from(error);
    const hasListener = scope.agent.extensions.some(({ afterRun }) => afterRun);
    if (stop.why.kind !== "fail" || isDone || !endsRun(stop) || !hasListener) return stop;
    scope.journal.stage({ type: "run_failing", path: scope.path, termination: stop.why.termination });
    return reportFailure(scope, stop.why.termination, stop);
  }
}

/** `afterRun` cannot change why the run fails, but it can hold the end up, say for the approval of a refund. */
async function reportFailure(
  scope: AgentScope,
  termination: Termination,
  failure = stopFor(termination),
): Promise<Stop> {
  if (termination.reason === "safety") scope.control.root.request(failure);
  try {
    await steer(scope, "afterRun", termination);
  } catch (error) {
    const stop = scope.control.stop ?? Stop.from(error);
    if (stop.why.kind !== "fail") return stop;
    if (!(error instanceof Stop)) warn(scope, `An extension threw after the run had failed: ${messageOf(error)}`);
  }
  return failure;
}

function stopFor(termination: Termination): Stop {
  return new Stop({ kind: "fail", termination, shared: termination.reason === "safety" });
}
