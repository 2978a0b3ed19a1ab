import { textOf } from "../messages/message.js";
import { excerpt } from "../messages/shorten.js";
import { callOf, forgetCall } from "./call-rules.js";
import type { Rules } from "./reducer.js";
import { addGuidance, addMessage, emptyThread, newRun, type Session, type Thread } from "./session.js";

const TITLE_LENGTH = 120;

/** How runs begin and end. */
export const runRules: Rules<
  "session_created" | "session_forked" | "run_started" | "run_resumed" | "run_paused" | "run_suspended" | "run_ended"
> = {
  session_created(session, root, { nonce, agent, owner, at }) {
    Object.assign(session, { nonce, owner, createdAt: at });
    root.agent = agent;
  },

  session_forked(session, _, { nonce }) {
    session.nonce = nonce;
  },

  run_started(session, root, { seq, path, holder, agent, paradigm, prompt, plan, request }) {
    const task = prompt ? textOf(prompt) : (plan?.objective ?? "");
    const callId = path?.at(-1);
    const thread = callId === undefined ? root : emptyThread(agent);
    thread.run = newRun(thread.run.number + 1, seq, paradigm, task);
    if (plan) thread.run.plan = { json: plan, steps: {} };
    if (prompt) addMessage(thread, prompt);
    if (callId !== undefined) {
      thread.run.activeMs = root.run.activeMs;
      session.children[callId] = thread;
      callOf(session, callId).marker = undefined;
      return;
    }
    Object.assign(session, { holder, takeovers: 0, calls: {}, children: {} });
    session.title ||= excerpt(task, TITLE_LENGTH);
    if (request) session.requests[request.key] = { digest: request.digest, run: thread.run.number };
  },

  run_resumed(session, root, { holder, takeover }) {
    if (root.run.status === "failed") {
      for (const child of Object.values(session.children)) if (child.run.status === "running") reopen(session, child);
      reopen(session, root);
    }
    root.run.status = "running";
    session.holder = holder;
    if (takeover) session.takeovers++;
  },

  run_paused(session, root) {
    root.run.status = "paused";
    session.holder = undefined;
    session.takeovers = 0;
  },

  run_suspended(session) {
    session.holder = undefined;
  },

  run_ended(session, thread, { status, termination }) {
    Object.assign(thread.run, { status, termination });
    if (thread === session.root) session.holder = undefined;
  },
};

/** Resuming a failed run means trying again what failed: the answer, the steps, and the calls of extensions. */
function reopen(session: Session, thread: Thread): void {
  const { run } = thread;
  if (run.failure && (run.phase === "answered" || run.phase === "accepted") && run.failure.reason !== "safety") {
    addGuidance(thread, `That answer could not be used: ${run.failure.message}`);
    run.phase = "ready";
  }
  for (const { id, onError } of run.plan?.json.steps ?? []) {
    const state = run.plan?.steps[id];
    if (state?.status === "failed" && (onError !== "skip" || state.interrupted)) delete run.plan?.steps[id];
  }
  for (const work of Object.values(run.helpers)) {
    const failed = work.calls.filter((id) => (callOf(session, id).result?.status ?? "ok") !== "ok");
    for (const id of failed) forgetCall(session, id);
    work.calls = work.calls.filter((id) => !failed.includes(id));
  }
  if (run.concluded?.termination) run.concluded = undefined;
  Object.assign(run, { failure: undefined, termination: undefined, cutOffs: 0 });
  session.takeovers = 0;
}
