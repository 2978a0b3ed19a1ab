import type { Capability } from "@nonoka/core";
import type { Call } from "@nonoka/core/internal";
import type { Scope } from "../run/scope.js";
import { execute } from "./execute.js";
import { finishCalls } from "./finish.js";
import { gate, type Verdict } from "./gate.js";
import { stageWait } from "./wait.js";

/** Takes a call as far as it can go. Afterwards it has a result, or it waits. Throws only a `Stop` or a failed commit. */
export async function dispatch(scope: Scope, call: Call, tool: Capability | undefined): Promise<void> {
  await carryOut(scope, call, await gate(scope, call, tool));
}

export function carryOut(scope: Scope, call: Call, verdict: Verdict): Promise<void> | undefined {
  scope.control.check();
  if ("ticket" in verdict) return execute(scope, verdict.ticket);
  if ("result" in verdict) return finishCalls(scope, [[call, verdict.result]]);
  stageWait(scope, verdict.wait);
  return undefined;
}
