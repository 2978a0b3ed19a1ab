import { textOf } from "../messages/message.js";
import { excerpt } from "../messages/shorten.js";
import type { Rules } from "./reducer.js";
import { addGuidance, addMessage, emptyThread, newRun, type Session, type Thread } from "./session.js";

const TITLE_LENGTH = 120;

/** How runs begin and end. */
export const runRules: Rules<
  "session_created" | "run_started" | "run_resumed" | "run_paused" | "run_suspended" | "run_ended"
> = {
  session_created(session, root, { nonce, agent, owner, at }) {
    Object.assign(session, { nonce, owner, createdAt: at });
    root.agent = agent;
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
      return;
    }
    Object.assign(session, { holder, takeovers: 0, calls: {}, children: {} });
    session.title ||= excerpt(task, TITLE_LENGTH);
    if (request) session.requests[request.key] = { digest: request.digest, run: thread.run.number };
  },

  run_resumed(session, root, { holder, takeover }) {
    if (root.run.status === "failed") reopen(session, root);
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

/** Resuming a failed run means trying again what failed: the answer that was refused, or the steps. */
function reopen(session: Session, root: Thread): void {
  const { run } = root;
  if (run.failure && (run.phase === "answered" || run.phase === "accepted")) {
    addGuidance(root, `That answer could not be used: ${run.failure.message}`);
    run.phase = "ready";
  }
  for (const { id, onError } of run.plan?.json.steps ?? []) {
    if (onError !== "skip" && run.plan?.steps[id]?.status === "failed") delete run.plan.steps[id];
  }
  Object.assign(run, { failure: undefined, termination: undefined, cutOffs: 0 });
  session.takeovers = 0;
}
