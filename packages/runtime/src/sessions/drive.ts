import { NonokaError } from "@nonoka/core";
import { afterRunHasActed, type Call, pendingCallsOf } from "@nonoka/core/internal";
import { announceFinished } from "../calls/finish.js";
import { Stop } from "../control/stop.js";
import { runToEnd } from "../extensions/conclude.js";
import type { AgentScope } from "../extensions/scope.js";
import { wallTimeLeft, wallTimeout } from "../models/budgets.js";
import { emitCommitted, notify } from "../observe/emit.js";
import { PROGRAMS } from "../programs/programs.js";
import { CANCELLED, cancelAtRest, closeOpenCalls, stageCancellation } from "./cancel.js";
import type { ActiveRun, Environment } from "./environment.js";
import { type RunResult, runResult } from "./result.js";
import { CRASH_LOOP, MAX_TAKEOVERS } from "./takeovers.js";

/** Takes a root's run from its first staged records to its result, and gives the lease up. */
export async function drive(
  env: Environment,
  active: ActiveRun,
  scope: AgentScope,
  resumed: boolean,
  finished: readonly Call[],
): Promise<RunResult<unknown>> {
  const { journal, thread, agent } = scope;
  const { run } = thread;
  const timer = listenForStops(scope, active);
  let error: unknown;
  try {
    // Decisions are synced at once: whoever gave them will not be asked again.
    await journal.commit(resumed);
    active.isRecorded = true;
    await notify(scope, "onSessionStart", () => ({ paradigm: run.paradigm, resumed }));
    if (finished.length > 0) await announceFinished(scope, finished);
    const stop = await runToEnd(
      scope,
      () => PROGRAMS[run.paradigm].run(scope, resumed),
      () => true,
    );
    clearTimeout(timer);
    const closed = stageEnding(scope, stop);
    await journal.commitAndRelease();
    if (closed.length > 0) await announceFinished(scope, closed);
    if (run.status === "running") {
      const [code, cause] = env.closed
        ? ["runner_closed", "The Runner was closed"]
        : ["run_suspended", "The run was suspended"];
      throw new NonokaError(
        code,
        `${cause} before session "${scope.info.sessionId}" was finished. Resume it to go on.`,
      );
    }
    // A cancel came with the very write that ended or paused the run, too late for its sender to find the lease free.
    const later = journal.hasUnread ? await cancelAtRest(env, scope.info.sessionId) : undefined;
    const isCancelled = later?.root.run.number === run.number && later.root.run.status === "cancelled";
    return await runResult(env, agent, isCancelled ? later : journal.session, scope.parsed);
  } catch (thrown) {
    error = thrown;
    throw thrown;
  } finally {
    clearTimeout(timer);
    if (active.isRecorded) {
      await notify(scope, "onSessionEnd", () => ({
        status: error ? "running" : run.status,
        usage: { ...run.usage },
        termination: run.termination,
        error,
      }));
    }
  }
}

/** Returns the wall-time timer, if there is one. */
function listenForStops(scope: AgentScope, { onProgress }: ActiveRun): NodeJS.Timeout | undefined {
  const { journal, control, agent } = scope;
  journal.listener = {
    committed(lines) {
      if (journal.session.takeovers === 0) onProgress?.();
      emitCommitted(scope, lines);
    },
    cancelRequested: () => control.abort(new Stop({ kind: "cancel" })),
    lost: (error) => control.abort(new Stop({ kind: "lost", error })),
  };
  if (journal.session.takeovers > MAX_TAKEOVERS) control.request(Stop.fail(CRASH_LOOP.reason, CRASH_LOOP.message));
  if (journal.cancelRequested) journal.listener.cancelRequested();
  const leftMs = wallTimeLeft(scope);
  if (leftMs === Infinity) return undefined;
  const expire = (): void => control.abort(wallTimeout(agent.runtimeLimits.wallTimeoutMs));
  if (leftMs <= 0) expire();
  return setTimeout(expire, Math.max(leftMs, 0));
}

/** Returns the calls that it had to close. A failed run otherwise keeps its open calls, for a resume to finish. */
function stageEnding({ journal, control, thread }: AgentScope, stop: Stop | undefined): Call[] {
  // A run that has done all its work is complete, whatever stop has arrived since.
  const why = stop && (control.stop ?? stop).why;
  if (!why) journal.stage({ type: "run_ended", status: "completed" });
  else if (why.kind === "lost") throw why.error;
  else if (why.kind === "cancel") return stageCancellation(journal, CANCELLED);
  else if (why.kind === "pause")
    journal.stage({ type: "run_paused", pending: pendingCallsOf(journal.session).map(({ id }) => id) });
  else if (why.kind !== "fail") journal.stage({ type: "run_suspended" });
  else {
    const isUnsafe = why.termination.reason === "safety";
    const isLast = isUnsafe || afterRunHasActed(journal.session, thread.run);
    const closed = isLast
      ? closeOpenCalls(journal, isUnsafe ? "a safety check ended the run" : "its run had failed")
      : [];
    journal.stage({ type: "run_ended", status: "failed", termination: why.termination });
    return closed;
  }
  return [];
}
