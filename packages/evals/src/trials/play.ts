import type { Decision, PendingCall } from "@nonoka/core";
import { applyRecord, emptySession, pendingCallsOf } from "@nonoka/core/internal";
import { ownershipOf, Runner } from "@nonoka/runtime";
import { Conversation } from "../sessions/conversation.js";
import { Crashes } from "./crashes.js";
import type { EvalRun } from "./eval-run.js";
import { whenFree } from "./eval-runner.js";
import { historyOf, withHistory } from "./history.js";
import { nextMessage } from "./simulated-user.js";
import { StandIn } from "./stand-in.js";
import { isOutage, isUsersTurn, lastWordsOf, type Standing } from "./standing.js";
import type { Trial } from "./trial.js";

/** A workflow that the agent has called may sleep in a loop for ever. */
const MAX_JUMPS = 1000;

/**
 * Plays a trial until neither the user nor the agent has more to do. Each move is chosen from what is stored, so that it
 * goes on in the same way after a kill.
 */
export async function play(run: EvalRun, trial: Trial, deps: unknown): Promise<void> {
  const { agent, live, decide } = run.options;
  const { info } = trial;
  const { tools = [] } = trial.case;
  const { sessionId } = info;
  const options = { deps, suspend: run.signal };
  const conversation = new Conversation();
  const state = emptySession(sessionId);
  const crashes = run.options.crashes
    ? new Crashes(run.runnerOptions.checkpoint, [info.caseId, info.trial])
    : undefined;
  const { clock = Date, middleware = [] } = run.runnerOptions;
  let skippedMs = 0;
  let jumps = 0;

  /** Reads only the new records, since to load the session at each move would take quadratic time. */
  async function look(): Promise<Standing | undefined> {
    if (!(await run.runner.describeSession(sessionId))) return undefined;
    await conversation.catchUp(run.runner, sessionId, { onRecord: (record) => applyRecord(state, record) });
    const { status, termination, reply } = state.root.run;
    const pending = status === "paused" ? pendingCallsOf(state) : [];
    return { status, termination, pending, answer: status === "completed" ? reply?.text : undefined };
  }

  async function boot(): Promise<{ runner: Runner; standIn: StandIn }> {
    const standIn = new StandIn(tools, live, conversation.calls);
    skippedMs = Math.max(skippedMs, conversation.time - clock.now());
    const runner = new Runner({
      ...run.runnerOptions,
      ...(crashes && { checkpoint: await crashes.nextProcess(conversation.progress), writeRetryMs: 0 }),
      clock: { now: () => clock.now() + skippedMs },
      middleware: [withHistory(historyOf(trial.case)), middleware, standIn.middleware].flat(),
    });
    return { runner, standIn };
  }

  async function answer(pending: readonly PendingCall[]): Promise<Record<string, Decision>> {
    const decisions: Record<string, Decision> = {};
    for (const call of pending.filter(({ isQuestion }) => !isQuestion)) {
      const decision = (await decide?.(call, info)) ?? player.standIn.decide(call);
      if (decision) decisions[call.id] = decision;
    }
    return decisions;
  }

  /** Gives something falsy once there is no move left. */
  async function move(session: Standing | undefined): Promise<unknown> {
    const { runner } = player;
    if (session?.status === "running") return runner.resume(agent, sessionId, options);
    if (session?.termination)
      return session === first && isOutage(session.termination) && runner.resume(agent, sessionId, options);
    const decisions = await answer(session?.pending ?? []);
    if (Object.keys(decisions).length > 0)
      return runner.resume(agent, sessionId, { ...options, decisions, decidedBy: "eval" });
    if (session?.status === "waiting" && conversation.wakeAt !== undefined && jumps++ < MAX_JUMPS) {
      skippedMs = Math.max(skippedMs, conversation.wakeAt - clock.now());
      return runner.resume(agent, sessionId, options);
    }
    if (session && !isUsersTurn(session)) return false;
    const message = await nextMessage(run, trial, conversation, session ? lastWordsOf(session) : "");
    const start = {
      ...options,
      ...ownershipOf(trial.case),
      sessionId,
      requestId: `turn ${conversation.turns.length}`,
    };
    return (
      message &&
      (agent.reflection ? runner.runReflective(agent, message, start) : runner.runReact(agent, message, start))
    );
  }

  const first = await look();
  let player = await boot();
  for (let session = first; ; session = await look()) {
    if (crashes?.hasDied) player = await boot();
    const seen = session;
    const hasMoved = await whenFree(() => move(seen), run.signal).catch(
      (error) => crashes?.hasDied || Promise.reject(error),
    );
    if (!hasMoved) return;
  }
}
