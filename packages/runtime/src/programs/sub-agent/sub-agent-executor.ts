import { type Agent, type RunStatus, receipt, type Termination } from "@nonoka/core";
import { type Call, JOURNAL_FORMAT, openCallsBelow, stepOf, subAgentOf, type Thread } from "@nonoka/core/internal";
import { closeCalls } from "../../calls/finish.js";
import { outcomeOfError } from "../../calls/outcome.js";
import type { Executor } from "../../calls/scope.js";
import { Stop, type StopCause } from "../../control/stop.js";
import { answerData } from "../../extensions/answer.js";
import { runToEnd } from "../../extensions/conclude.js";
import { type AgentScope, agentScope } from "../../extensions/scope.js";
import { thisHolder } from "../../journal/holder.js";
import { notify } from "../../observe/emit.js";
import { systemPromptOf } from "../react/briefing.js";
import { runReactLoop } from "../react/react-loop.js";

export const MAX_AGENT_DEPTH = 3;

const STATUS_AT_STOP: Partial<Record<StopCause["kind"], RunStatus>> = {
  pause: "paused",
  cancel: "cancelled",
  fail: "failed",
};

/** Runs the loop on another thread of the same journal. After a crash it is entered again, and is never in doubt. */
export const subAgentExecutor: Executor = {
  async execute(scope: AgentScope, { call, tool, args }) {
    try {
      const value = await enterChild(scope, call, subAgentOf(tool) as Agent, (args as { task: string }).task);
      return { kind: "returned", value };
    } catch (error) {
      const isPause = error instanceof Stop && error.why.kind === "pause";
      return isPause ? { kind: "held", reason: "A call that it made waits." } : outcomeOfError(error, "other");
    }
  },
};

/** Starts the child, or goes on with it. It is known by its parent's call, so a repeated task gets a fresh one. */
async function enterChild(parent: AgentScope, call: Call, agent: Agent, task: string): Promise<unknown> {
  const { env, journal, control, listener, beforeNewEffect } = parent;
  const path = [...parent.info.path, call.id];
  if (path.length > MAX_AGENT_DEPTH)
    throw new Error(`Sub-agents may nest ${MAX_AGENT_DEPTH} deep. Do this task yourself.`);
  if (agent.models.length === 0) throw new Error(`Agent "${agent.name}" has no model.`);
  const resumed = call.id in journal.session.children;
  if (!resumed) {
    journal.stage({
      type: "run_started",
      path,
      format: JOURNAL_FORMAT,
      holder: thisHolder(),
      agent: agent.name,
      paradigm: agent.reflection ? "reflective" : "react",
      prompt: { role: "user", content: task },
    });
  }
  const thread = journal.session.children[call.id] as Thread;
  const info = { ...parent.info, agent: agent.name, path };
  const prompted = systemPromptOf(agent, info.deps);
  const scope = agentScope({
    env,
    journal,
    control,
    agent,
    thread,
    parent,
    path,
    info,
    listener,
    prompted,
    beforeNewEffect,
  });

  if (thread.run.status === "running") await work(scope, call, resumed);
  const { termination, reply } = thread.run;
  if (termination) return receipt({ failed: true, result: describeFailure(agent, termination) });
  const data = await answerData(scope);
  return "value" in data ? data.value : reply?.text;
}

/** A child's own failure is a result for its parent. Any other stop is the root's, and leaves the child to be resumed. */
async function work(scope: AgentScope, call: Call, resumed: boolean): Promise<void> {
  const { journal, control, path, thread, agent } = scope;
  const { run } = thread;
  const isOwn = (stop: Stop): boolean => stop.why.kind === "fail" && !stop.why.shared && stop !== control.stop;
  // Once `afterRun` has been told, there is no going on.
  const endsChild = (stop: Stop): boolean => isOwn(stop) && (!abortsPlan(scope, call) || run.concluded !== undefined);

  await notify(scope, "onSessionStart", () => ({ paradigm: run.paradigm, resumed }));
  const stop = await runToEnd(scope, runReactLoop, endsChild);
  const termination = stop?.why.kind === "fail" ? stop.why.termination : undefined;
  const isOver = !stop || endsChild(stop);
  if (isOver) {
    if (stop) closeCalls(journal, openCallsBelow(journal.session, call), "its agent had failed");
    journal.stage({ type: "run_ended", path, status: stop ? "failed" : "completed", termination });
  }
  const status = (stop && STATUS_AT_STOP[stop.why.kind]) ?? run.status;
  await notify(scope, "onSessionEnd", () => ({ status, usage: { ...run.usage }, termination }));
  if (isOver) return;
  throw termination && isOwn(stop) ? Stop.stepFailed(stepOf(call) ?? "", describeFailure(agent, termination)) : stop;
}

/** Resuming the plan would try the step again, and a fresh child would repeat what this one has done. So it is kept. */
function abortsPlan({ journal }: AgentScope, call: Call): boolean {
  const step = stepOf(call);
  return (
    step !== undefined && journal.session.root.run.plan?.json.steps.find(({ id }) => id === step)?.onError !== "skip"
  );
}

function describeFailure({ name }: Agent, { reason, message }: Termination): string {
  return `Agent "${name}" failed (${reason}): ${message}`;
}
