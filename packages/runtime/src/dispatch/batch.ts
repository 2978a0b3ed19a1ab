import type { Capability } from "@nonoka/core";
import { type Call, callOf } from "@nonoka/core/internal";
import type { Scope } from "../run/scope.js";
import { Stop } from "../run/stop.js";
import { carryOut } from "./dispatch.js";
import { gate, type Verdict } from "./gate.js";
import { stageWait } from "./wait.js";

type Gated = readonly [Call, Verdict];

/** Runs the open calls of a reply in the model's order. No call overtakes one that waits: the run pauses there. */
export async function runBatch(scope: Scope): Promise<void> {
  const open = scope.thread.run.batch.map((id) => callOf(scope.journal.session, id)).filter((call) => !call.result);
  for (let next = 0; next < open.length; ) {
    const wave = await gateWave(scope, open, next);
    await runWave(scope, wave);
    next += wave.length;
    if (wave.every(([call]) => call.result)) continue;
    await listWaiting(
      scope,
      open.slice(next),
      wave.every(([call]) => call.result || call.pending?.kind === "external"),
    );
    throw new Stop({ kind: "pause" });
  }
}

/** Adjacent read-only calls, or any one other. Each wave is gated only when due, so its checks see earlier effects. */
async function gateWave(scope: Scope, open: readonly Call[], from: number): Promise<Gated[]> {
  const wave: Gated[] = [];
  for (let index = from; index < open.length; index++) {
    const call = open[index] as Call;
    const tool = scope.toolset.byName.get(call.tool);
    if (wave.length > 0 && !runsInCompany(tool)) break;
    const verdict = await gate(scope, call, tool);
    wave.push([call, verdict]);
    if (!runsInCompany(tool) || !("ticket" in verdict)) break;
  }
  return wave;
}

function runsInCompany(tool: Capability | undefined): boolean {
  return tool?.execution.readOnly === true && !tool.execution.exclusive;
}

function runWave(scope: Scope, wave: readonly Gated[]): Promise<void> | undefined {
  const [first] = wave;
  return first && wave.length === 1 ? carryOut(scope, ...first) : runTogether(scope, wave);
}

/** Whatever stops the wave, it is left only once every call under way has been recorded. */
async function runTogether(scope: Scope, wave: readonly Gated[]): Promise<void> {
  const queue = wave.values();
  const work = async (): Promise<void> => {
    for (const [call, verdict] of queue) await carryOut(scope, call, verdict);
  };
  const workers = await Promise.allSettled(
    Array.from({ length: Math.min(wave.length, scope.agent.maxConcurrency) }, work),
  );
  for (const worker of workers) if (worker.status === "rejected") throw worker.reason;
}

/**
 * Shows all later approvals at once. An external call is shown only if nothing but other external calls comes
 * before it, since showing it is what runs it.
 */
async function listWaiting(scope: Scope, later: readonly Call[], hostIsNext: boolean): Promise<void> {
  let isHostsTurn = hostIsNext;
  for (const call of later) {
    const verdict = await gate(scope, call, scope.toolset.byName.get(call.tool));
    const wait = "wait" in verdict ? verdict.wait : undefined;
    isHostsTurn &&= wait?.kind === "external";
    if (wait && (isHostsTurn || wait.kind !== "external")) stageWait(scope, wait);
  }
}
