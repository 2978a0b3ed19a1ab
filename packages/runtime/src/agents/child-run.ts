import { type Agent, type RunStatus, receipt, type Termination } from "@nonoka/core";
import { type Call, JOURNAL_FORMAT, type Thread } from "@nonoka/core/internal";
import { closeOpenCalls, isBelow } from "../dispatch/close-calls.js";
import { toolsetOf } from "../dispatch/toolset.js";
import { thisHolder } from "../journal/holder.js";
import { systemPromptOf } from "../loop/briefing.js";
import { runToEnd } from "../loop/conclude.js";
import { runReactLoop } from "../loop/react-loop.js";
import { answerData } from "../loop/review-answer.js";
import { notify } from "../run/emit.js";
import type { Scope } from "../run/scope.js";
import { Stop, type StopCause } from "../run/stop.js";

export const MAX_AGENT_DEPTH = 3;

const STATUS_AT_STOP: Partial<Record<StopCause["kind"], RunStatus>> = {
  pause: "paused",
  cancel: "cancelled",
  fail: "failed",
};

/** Starts the child, or goes on with it. It is known by its parent's call, so a repeated task gets a fresh one. */
export async function enterChild(parent: Scope, call: Call, agent: Agent, task: string): Promise<unknown> {
  const { env, journal, control, listener, info } = parent;
  const path = [...info.path, call.id];
  if (path.length > MAX_AGENT_DEPTH)
    throw new Error(`Sub-agents may nest ${MAX_AGENT_DEPTH} deep. Do this task yourself.`);
  if (agent.models.length === 0) throw new Error(`Agent "${agent.name}" has no model.`);
  const resumed = call.id in journal.session.children;
  if (!resumed) {
    const paradigm = agent.reflection ? "reflective" : "react";
    journal.stage({
      type: "run_started",
      path,
      format: JOURNAL_FORMAT,
      holder: thisHolder(),
      agent: agent.name,
      paradigm,
      prompt: { role: "user", content: task },
    });
  }
  const thread = journal.session.children[call.id] as Thread;
  const own = {
    agent,
    thread,
    path,
    toolset: toolsetOf(agent),
    prompted: systemPromptOf(agent, info.deps),
    systemPrompt: "",
  };
  const scope: Scope = { env, journal, control, listener, parent, info: { ...info, agent: agent.name, path }, ...own };

  if (thread.run.status === "running") await work(scope, call, resumed);
  const { termination, reply } = thread.run;
  if (termination) return receipt({ failed: true, result: describeFailure(agent, termination) });
  const data = await answerData(scope);
  return "value" in data ? data.value : reply?.text;
}

/** A child's own failure is a result for its parent. Any other stop is the root's, and leaves the child to be resumed. */
async function work(scope: Scope, call: Call, resumed: boolean): Promise<void> {
  const { journal, control, path, thread, agent } = scope;
  const { run } = thread;
  const isOwn = (stop: Stop): boolean => stop.why.kind === "fail" && !stop.why.shared && stop !== control.stop;
  const endsChild = (stop: Stop): boolean => isOwn(stop) && !abortsPlan(scope, call);

  await notify(scope, "onSessionStart", () => ({ paradigm: run.paradigm, resumed }));
  const stop = await runToEnd(scope, runReactLoop, endsChild);
  const termination = stop?.why.kind === "fail" ? stop.why.termination : undefined;
  const isOver = !stop || endsChild(stop);
  if (isOver) {
    if (stop) closeOpenCalls(journal, "its agent had failed", isBelow(call));
    journal.stage({ type: "run_ended", path, status: stop ? "failed" : "completed", termination });
  }
  const status = (stop && STATUS_AT_STOP[stop.why.kind]) ?? run.status;
  await notify(scope, "onSessionEnd", () => ({ status, usage: { ...run.usage }, termination }));
  if (isOver) return;
  throw termination && isOwn(stop) ? Stop.stepFailed(call.step ?? "", describeFailure(agent, termination)) : stop;
}

/** Resuming the plan would try the step again, and a fresh child would repeat what this one has done. So it is kept. */
function abortsPlan({ journal }: Scope, { step }: Call): boolean {
  return (
    step !== undefined && journal.session.root.run.plan?.json.steps.find(({ id }) => id === step)?.onError !== "skip"
  );
}

function describeFailure({ name }: Agent, { reason, message }: Termination): string {
  return `Agent "${name}" failed (${reason}): ${message}`;
}
