import { textOf } from "../messages/message.js";
import { type Call, hasActed, resultOf, startSubAgent, stepOf } from "./call.js";
import { callOf, openCallsBelow } from "./call-tree.js";
import { guardInherited } from "./effects.js";
import { callsIn, closeFrame, forgetCalls, forgetLastFailures } from "./frames.js";
import { takeMessage } from "./received.js";
import type { Rules } from "./reducer.js";
import {
  addGuidance,
  addMessage,
  emptyThread,
  nameAfter,
  newRun,
  type Run,
  type Session,
  type Thread,
} from "./session.js";
import { isMostlyStale, restartWaits } from "./waits.js";

/** How sessions and runs begin and end. */
export const runRules: Rules<
  | "session_created"
  | "session_forked"
  | "effects_inherited"
  | "run_started"
  | "run_resumed"
  | "run_paused"
  | "run_waiting"
  | "run_continued"
  | "run_suspended"
  | "run_failing"
  | "run_ended"
> = {
  session_created(session, root, { nonce, agent, owner, tenant, forkedFrom, firstId, format, at }) {
    Object.assign(session, { nonce, firstNonce: nonce, owner, tenant, createdAt: at });
    root.agent = agent;
    if (!forkedFrom) return;
    session.forkedFrom = forkedFrom.sessionId;
    session.firstId = firstId ?? forkedFrom.sessionId;
    session.originals.push({ ...forkedFrom });
    // A fork of format 1 has no `session_forked` to end its copy.
    if (format > 1) session.copying = forkedFrom.length;
  },

  session_forked(session, root, { nonce, seq }) {
    for (const call of Object.values(session.calls)) call.nonce ??= session.nonce;
    Object.assign(session, { nonce, nonceSeq: seq });
    // A fork has an inbox of its own, and does nothing until it is asked to.
    Object.assign(session.received, { position: -1, messages: [] });
    Object.assign(root.run, { replyTo: undefined, isDue: undefined });
    // A fork of a fork has copied such a record too.
    if (seq >= (session.copying ?? Infinity)) session.copying = undefined;
  },

  effects_inherited(session, _, { from, effects }) {
    session.originals = [...session.originals.filter(({ sessionId }) => sessionId !== from.sessionId), from];
    guardInherited(session, effects);
  },

  run_started(session, root, record) {
    const { seq, path, holder, agent, paradigm, prompt, plan, input, approval, replyTo, metadata, request } = record;
    const task = prompt ? textOf(prompt) : (plan?.objective ?? agent);
    const callId = path?.at(-1);
    const thread = callId === undefined ? root : emptyThread(agent);
    thread.run = newRun(thread.run.number + 1, seq, paradigm, task);
    thread.run.metadata = metadata ?? prompt?.metadata;
    if (plan) thread.run.plan = { json: plan, skipped: {} };
    if (!prompt) Object.assign(thread.run, { input, approval, replyTo: replyTo && { ...replyTo } });
    if (record.received !== undefined) takeMessage(session, record.received);
    const isFirstPrompt = prompt !== undefined && thread.context.length === 0;
    if (prompt) addMessage(thread, prompt);
    if (callId !== undefined) {
      thread.run.activeMs = root.run.activeMs;
      session.children[callId] = thread;
      startSubAgent(callOf(session, callId), agent);
      return;
    }
    Object.assign(session, { holder, takeovers: 0, calls: {}, children: {} });
    session.received.heldUntil = undefined;
    restartWaits(session);
    // A plan is the staff's, and once there is a conversation its owner sees the title.
    if (isFirstPrompt || (!session.title && root.context.length === 0)) nameAfter(session, task);
    if (request) session.requests[request.key] = { digest: request.digest, run: thread.run.number };
  },

  run_resumed(session, root, { holder, takeover }) {
    if (root.run.status === "failed") {
      for (const child of Object.values(session.children)) if (child.run.status === "running") reopen(session, child);
      reopen(session, root);
    }
    root.run.status = "running";
    root.run.isDue &&= undefined;
    session.holder = holder;
    if (takeover) session.takeovers++;
  },

  run_paused: (session) => rest(session, "paused"),

  run_waiting(session, root, { isDue }) {
    rest(session, "waiting");
    root.run.isDue = isDue;
  },

  run_continued(session, thread, { input }) {
    closeFrame(session, thread.run, "main");
    thread.run.input = input;
    thread.run.rounds++;
    session.takeovers = 0;
    if (thread === session.root && isMostlyStale(session)) restartWaits(session);
  },

  run_suspended(session) {
    session.holder = undefined;
  },

  run_failing(_, { run }, { termination }) {
    run.failing = termination;
  },

  run_ended(session, thread, { seq, status, termination, output, final }) {
    const { run } = thread;
    run.status = status;
    run.termination = termination;
    if (output) run.output = output;
    if (final) run.isFinal = true;
    if (run.replyTo) run.replyTo.owedFor = seq;
    if (status !== "failed") closeFrame(session, run, "main");
    if (thread === session.root) session.holder = undefined;
  },
};

function rest(session: Session, status: "paused" | "waiting"): void {
  session.root.run.status = status;
  session.holder = undefined;
  session.takeovers = 0;
}

/** A failure is final once `afterRun` has had effects: it may have undone what the run would go on from. */
export function afterRunHasActed(session: Session, run: Run): boolean {
  return (
    run.afterRunActed === true ||
    callsIn(session, run.frames.afterRun).some((call) => hasActed(call) || openCallsBelow(session, call).some(hasActed))
  );
}

/** Resuming a failed run means trying again what failed: the answer, the steps, and the calls of code. */
function reopen(session: Session, thread: Thread): void {
  const { run } = thread;
  if (run.failure && (run.phase === "answered" || run.phase === "accepted") && run.failure.reason !== "safety") {
    addGuidance(thread, `That answer could not be used: ${run.failure.message}`);
    run.phase = "ready";
  }
  if (run.failing) closeFrame(session, run, "afterRun");
  const { plan, ...code } = run.frames;
  const skippable = new Set(run.plan?.json.steps.flatMap(({ id, onError }) => (onError === "skip" ? id : [])));
  const wasSkipped = (call: Call): boolean => skippable.has(stepOf(call) as string) && !resultOf(call)?.interrupted;
  forgetCalls(session, plan, (call) => hasFailed(call) && !wasSkipped(call));
  for (const frame of Object.values(code)) forgetLastFailures(session, frame, hasFailed);

  if (run.concluded?.termination) run.concluded = undefined;
  if (run.replyTo) run.replyTo.owedFor = undefined;
  Object.assign(run, {
    failure: undefined,
    failing: undefined,
    afterRunActed: undefined,
    termination: undefined,
    cutOffs: 0,
  });
  session.takeovers = 0;
}

function hasFailed(call: Call): boolean {
  return (resultOf(call)?.status ?? "ok") !== "ok";
}
