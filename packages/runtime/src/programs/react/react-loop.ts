import { toolsetOf } from "../../calls/toolset.js";
import { fitContext } from "../../context/fit-context.js";
import { fitMedia } from "../../context/fit-media.js";
import type { AgentScope } from "../../extensions/scope.js";
import { steer } from "../../extensions/steer.js";
import { checkBudgets } from "../../models/budgets.js";
import { assertCanGoOn } from "../../observe/scope.js";
import { askModel } from "./ask-model.js";
import { runBatch } from "./batch.js";
import { deliverMessages } from "./deliver-messages.js";
import { handOff } from "./hand-off.js";
import { reviewAnswer } from "./review-answer.js";
import { asTurn, hasReplied } from "./turn-middleware.js";

/** The one loop. It returns once an answer is accepted, and throws a `Stop` for any other ending. */
export async function runReactLoop(scope: AgentScope): Promise<void> {
  const { run } = scope.thread;
  scope.systemPrompt = await scope.control.until(scope.prompted);
  while (run.phase !== "accepted") {
    // Most turns have nothing to wait for here, and even an idle `await` costs memory.
    const steering = run.phase === "observed" && steer(scope, "afterToolBatch");
    if (steering) await steering;
    const handingOff = !hasReplied(run) && handOff(scope);
    if (handingOff) await handingOff;
    await asTurn(scope, takeTurn);
  }
}

/** Each step is guarded by the phase that the journal has reached, so resuming is just taking the turn again. */
async function takeTurn(scope: AgentScope): Promise<void> {
  const { run } = scope.thread;
  assertCanGoOn(scope);
  if (!hasReplied(run)) {
    checkBudgets(scope);
    const delivering = deliverMessages(scope);
    if (delivering) await delivering;
    const steering = run.phase !== "prepared" && steer(scope, "beforeTurn");
    if (steering) await steering;
    scope.toolset = toolsetOf(scope.agent);
    const compacting = fitContext(scope);
    if (compacting) await compacting;
    fitMedia(scope);
    await askModel(scope);
  }
  if (run.phase === "called") await runBatch(scope);
  if (run.phase === "answered") await reviewAnswer(scope);
}
