import { callOf, hasBegunToAct } from "@nonoka/core";
import { finishCalls, told } from "../dispatch/finish.js";
import { stageWait } from "../dispatch/wait.js";
import type { Scope } from "../run/scope.js";
import { Stop } from "../run/stop.js";

/** Sees to the calls that a callback left open, and did not make again when it next ran. One in doubt still needs a person. */
export async function settleStrays(scope: Scope, callIds: readonly string[]): Promise<void> {
  const { session } = scope.journal;
  const strays = callIds.map((id) => callOf(session, id)).filter(({ result }) => !result);
  const doubtful = strays.filter((call) => call.marker && hasBegunToAct(session, call));
  const dropped = strays.filter((call) => !doubtful.includes(call));
  if (dropped.length > 0)
    await finishCalls(
      scope,
      dropped.map((call) => [call, told("not_run", "The extension no longer asks for it.")]),
    );
  for (const call of doubtful) {
    const reason = "It was interrupted, and the extension that made it no longer asks for it.";
    if (!call.pending) stageWait(scope, { call, tool: undefined, kind: "in_doubt", text: call.arguments, reason });
  }
  if (doubtful.length > 0) throw new Stop({ kind: "pause" });
}
