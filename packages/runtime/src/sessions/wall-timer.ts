import { wallTimeLeft, wallTimeout } from "../models/budgets.js";
import type { ModelScope } from "../models/scope.js";

export interface WallTimer {
  /** Sets it by the limit of the agent that acts now. */
  follow(): void;
  stop(): void;
}

/** Ends the run at its wall time. A handoff can bring that nearer. */
export function wallTimer(scope: ModelScope): WallTimer {
  let limitMs: number | undefined;
  let timer: NodeJS.Timeout | undefined;
  let isStopped = false;
  return {
    follow() {
      if (isStopped || limitMs === scope.agent.runtimeLimits.wallTimeoutMs) return;
      limitMs = scope.agent.runtimeLimits.wallTimeoutMs;
      clearTimeout(timer);
      const leftMs = wallTimeLeft(scope);
      const expire = (): void => scope.control.abort(wallTimeout(limitMs));
      if (leftMs <= 0) expire();
      else if (leftMs < Infinity) timer = setTimeout(expire, leftMs);
    },
    stop() {
      isStopped = true;
      clearTimeout(timer);
    },
  };
}
