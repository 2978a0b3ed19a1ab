import { messageOf, type Termination } from "@nonoka/core";
import { warn } from "../run/emit.js";
import { assertCanGoOn, type Scope } from "../run/scope.js";
import { Stop } from "../run/stop.js";
import { steer } from "../steering/steer.js";
import { answerData } from "./review-answer.js";

/** Does an agent's work, then gives its extensions the last word. Returns why it stopped, or nothing if it completed. */
export async function runToEnd(scope: Scope, work: (scope: Scope) => Promise<void>): Promise<Stop | undefined> {
  let reviewed = false;
  try {
    assertCanGoOn(scope);
    await work(scope);
    reviewed = true;
    await steer(scope, "afterRun");
    await assertFitsOutput(scope);
    return undefined;
  } catch (error) {
    // What was thrown may be only a symptom of the stop, such as an aborted request.
    const stop = scope.control.stop ?? Stop.from(error);
    if (stop.why.kind === "fail" && !reviewed) await reportFailure(scope, stop.why.termination);
    return stop;
  }
}

/** An extension may have replaced an answer that fitted with one that does not. */
async function assertFitsOutput(scope: Scope): Promise<void> {
  if (scope.thread.run.plan) return;
  const parsed = await answerData(scope);
  if ("fault" in parsed)
    throw Stop.fail("invalid_output", `An extension's replacement does not fit the output schema: ${parsed.fault}.`);
}

async function reportFailure(scope: Scope, termination: Termination): Promise<void> {
  try {
    await steer(scope, "afterRun", termination);
  } catch (error) {
    if (!(error instanceof Stop)) warn(scope, `An extension threw after the run had failed: ${messageOf(error)}`);
  }
}
