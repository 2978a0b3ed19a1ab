import { afterRunHasActed, type Call, pendingCallsOf } from "@nonoka/core/internal";
import { endNextWait, mayEndWait, waitsEnded } from "../calls/due-waits.js";
import { announceFinished } from "../calls/finish.js";
import { Stop } from "../control/stop.js";
import { runToEnd } from "../extensions/conclude.js";
import type { AgentScope } from "../extensions/scope.js";
import { peekInbox } from "../journal/inbox.js";
import { nextDeadlineOf } from "../journal/wake-time.js";
import type { Journal } from "../journal/writer.js";
import { emitCommitted, notify } from "../observe/emit.js";
import { PROGRAMS } from "../programs/programs.js";
import { Announcer, callsToAnnounce, stageOffer } from "./announce.js";
import { CANCELLED, cancelAtRest, closeOpenCalls, stageCancellation } from "./cancel.js";
import { catchUp, replaysCode } from "./catch-up.js";
import type { Beginning } from "./entry.js";
import { type ActiveRun, type Environment, leftUnfinished } from "./environment.js";
import { type RunResult, runResult } from "./result.js";
import { sendResult } from "./send-result.js";
import { CRASH_LOOP, MAX_TAKEOVERS } from "./takeovers.js";
import { type WallTimer, wallTimer } from "./wall-timer.js";

/** A run with many pending calls may pause once for each, and its journal must not grow as their square. */
const MAX_PENDING_LISTED = 100;

/** Takes a root's run from its first staged records to its result, and gives the lease up. */
export async function drive(
  env: Environment,
  active: ActiveRun,
  scope: AgentScope,
  { resumed, confirm }: Pick<Beginning, "resumed" | "confirm">,
  finished: readonly Call[],
): Promise<RunResult<unknown>> {
  const { journal, thread, entry } = scope;
  const { run } = thread;
  const announcer = env.onPending && new Announcer(env, scope);
  const timer = wallTimer(scope);
  listenForStops(scope, active, announcer, timer);
  let error: unknown;
  try {
    if (resumed && !scope.control.aborted && replaysCode(journal.session)) await catchUp(scope, confirm);
    // Decisions are synced at once: whoever gave them will not be asked again.
    await journal.commit(resumed);
    active.isRecorded = true;
    active.journal = journal;
    await notify(scope, "onSessionStart", () => ({ paradigm: run.paradigm, resumed }));
    if (finished.length > 0) await announceFinished(scope, finished);
    const stop = await runToRest(scope, resumed);
    timer.stop();
    announcer?.stop();
    const closed = stageEnding(scope, stop);
    if (run.replyTo) await sendResult(env, journal);
    const pending = callsToAnnounce(env, journal);
    if (pending.length > 0) stageOffer(env, journal);
    await journal.commitAndRelease();
    if (closed.length > 0) await announceFinished(scope, closed);
    if (run.status === "running") throw leftUnfinished(env, scope.info.sessionId);
    // A cancel came with the very write that ended or paused the run, too late for its sender to find the lease free.
    const { sessionId } = scope.info;
    const unread = journal.hasUnread ? await peekInbox(env.reads, sessionId) : [];
    const later = unread.some(({ type }) => type === "cancel") ? await cancelAtRest(env, sessionId) : undefined;
    const isCancelled = later?.root.run.number === run.number && later.root.run.status === "cancelled";
    if (pending.length > 0 && !isCancelled) await (announcer ?? new Announcer(env, scope)).tell(pending);
    return await runResult(env, entry, isCancelled ? later : journal.session, scope.parsed);
  } catch (thrown) {
    error = thrown;
    throw thrown;
  } finally {
    timer.stop();
    announcer?.stop();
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

/** Runs the program until it ends, or until nothing that time, events and answers have brought lets it get further. */
async function runToRest(scope: AgentScope, resumed: boolean): Promise<Stop | undefined> {
  const { journal, thread, control } = scope;
  for (let isAgain = resumed; ; isAgain = true) {
    const ended = waitsEnded(journal);
    const stop = await runToEnd(
      scope,
      () => PROGRAMS[thread.run.paradigm].run(scope, isAgain),
      () => true,
    );
    if (stop?.why.kind !== "pause" || control.stop) return stop;
    try {
      while (mayEndWait(scope)) await endNextWait(scope);
    } catch (error) {
      return control.stop ?? Stop.from(error);
    }
    if (waitsEnded(journal) === ended) return stop;
  }
}

function listenForStops(
  scope: AgentScope,
  { onProgress }: ActiveRun,
  announcer: Announcer | undefined,
  timer: WallTimer,
): void {
  const { journal, control } = scope;
  journal.listener = {
    committed(lines) {
      if (journal.session.takeovers === 0) onProgress?.();
      announcer?.look();
      timer.follow();
      emitCommitted(scope, lines);
    },
    cancelRequested: () => control.abort(new Stop({ kind: "cancel" })),
    lost: (error) => control.abort(new Stop({ kind: "lost", error })),
  };
  if (journal.session.takeovers > MAX_TAKEOVERS) control.request(Stop.fail(CRASH_LOOP.reason, CRASH_LOOP.message));
  if (journal.cancelRequested) journal.listener.cancelRequested();
  timer.follow();
}

/** Returns the calls that it had to close. A failed run otherwise keeps its open calls, for a resume to finish. */
function stageEnding({ journal, control, thread, output }: AgentScope, stop: Stop | undefined): Call[] {
  // A run that has done all its work is complete, whatever stop has arrived since.
  const why = stop && (control.stop ?? stop).why;
  if (!why) journal.stage({ type: "run_ended", status: "completed", output });
  else if (why.kind === "lost") throw why.error;
  else if (why.kind === "cancel") return stageCancellation(journal, CANCELLED);
  else if (why.kind === "pause") stageRest(journal);
  else if (why.kind !== "fail") journal.stage({ type: "run_suspended" });
  else {
    const isUnsafe = why.termination.reason === "safety";
    const isLast = isUnsafe || why.final || afterRunHasActed(journal.session, thread.run);
    const closed = isLast
      ? closeOpenCalls(journal, isUnsafe ? "a safety check ended the run" : "its run had failed")
      : [];
    journal.stage({ type: "run_ended", status: "failed", termination: why.termination, final: why.final });
    return closed;
  }
  return [];
}

function stageRest(journal: Journal): void {
  const wakeAt = nextDeadlineOf(journal.session);
  const pending = pendingCallsOf(journal.session).slice(0, MAX_PENDING_LISTED);
  if (pending.length === 0) journal.stage({ type: "run_waiting", wakeAt });
  else journal.stage({ type: "run_paused", pending: pending.map(({ id }) => id), wakeAt });
}
