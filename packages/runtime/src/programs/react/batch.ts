import type { Capability } from "@nonoka/core";
import { batchOf, type Call, isOpen, waitOf } from "@nonoka/core/internal";
import { lockCalls } from "../../calls/answers.js";
import { dispatch } from "../../calls/dispatch.js";
import { type Preparation, prepareCall } from "../../calls/prepare.js";
import { checkRepeat, mayRepeat } from "../../calls/repeats.js";
import type { CallScope } from "../../calls/scope.js";
import { stageWait } from "../../calls/wait.js";
import { Limiter } from "../../control/limiter.js";
import { Stop } from "../../control/stop.js";

/** Runs the open calls of a reply in the model's order. No call overtakes one that waits: the run pauses there. */
export function runBatch(scope: CallScope): Promise<void> {
  const open = batchOf(scope.journal.session, scope.thread.run).filter(isOpen);
  const unlock = lockCalls(open);
  return unlock ? runInOrder(scope, open).finally(unlock) : runInOrder(scope, open);
}

async function runInOrder(scope: CallScope, open: readonly Call[]): Promise<void> {
  for (let next = 0; next < open.length; ) {
    const first = next;
    const call = open[next++] as Call;
    if (runsInCompany(toolOf(scope, call)) && runsInCompany(toolOf(scope, open[next])))
      next = first + (await runTogether(scope, open.slice(first)));
    else await dispatch(scope, call, toolOf(scope, call));

    const waiting = open.slice(first, next).filter(isOpen);
    if (waiting.length === 0) continue;
    await listWaiting(scope, open.slice(next), waiting.every(isWithHost));
    throw new Stop({ kind: "pause" });
  }
}

function toolOf({ toolset }: CallScope, call: Call | undefined): Capability | undefined {
  return call && toolset.byName.get(call.tool);
}

function runsInCompany(tool: Capability | undefined): boolean {
  return tool?.execution.readOnly === true && !tool.execution.exclusive;
}

function isWithHost(call: Call): boolean {
  return waitOf(call)?.kind === "external";
}

/**
 * Runs the leading read-only calls together, up to the first that cannot run, and returns how many it took. Whatever
 * stops them, it returns only once every call under way has been recorded.
 */
async function runTogether(scope: CallScope, calls: readonly Call[]): Promise<number> {
  const wave: [Call, Preparation][] = [];
  for (const call of calls) {
    const tool = toolOf(scope, call);
    if (!runsInCompany(tool)) break;
    const preparation = await prepareCall(scope, call, tool);
    wave.push([call, preparation]);
    if (!("prepared" in preparation) || tool?.external) break;
  }
  const begun = new Limiter(scope.agent.maxConcurrency);
  const runs = wave.map(([call, early]) =>
    begun.run(false, () => dispatch(scope, call, toolOf(scope, call), undefined, early)),
  );
  for (const run of await Promise.allSettled(runs)) if (run.status === "rejected") throw run.reason;
  return wave.length;
}

/**
 * Shows all later calls that need a person at once. An external call is shown only if nothing but other external calls
 * comes before it, since showing it is what runs it.
 */
async function listWaiting(scope: CallScope, later: readonly Call[], hostIsNext: boolean): Promise<void> {
  let isHostsTurn = hostIsNext;
  for (const call of later) {
    const tool = toolOf(scope, call);
    const next = await prepareCall(scope, call, tool);
    if ("wait" in next) stageWait(scope.journal, next.wait);
    else if ("prepared" in next && isHostsTurn && tool?.external) await dispatch(scope, call, tool, undefined, next);
    else if ("prepared" in next && mayRepeat(scope.journal.session, next.prepared))
      await checkRepeat(scope, next.prepared, false);
    isHostsTurn &&= isWithHost(call);
  }
}
