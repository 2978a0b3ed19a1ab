import { type Agent, type RunStatus, receipt, type Termination } from "@nonoka/core";
import {
  type Call,
  isWorkflow,
  JOURNAL_FORMAT,
  openCallsBelow,
  stepOf,
  subAgentOf,
  type Thread,
  waitingForAnswers,
} from "@nonoka/core/internal";
import { completeText } from "../../calls/completed-values.js";
import { decodeOutput } from "../../calls/encoding.js";
import { closeCalls } from "../../calls/finish.js";
import { outcomeOfError } from "../../calls/outcome.js";
import type { PreparedCall } from "../../calls/prepared-call.js";
import type { Executor } from "../../calls/scope.js";
import { validateArguments } from "../../calls/validation.js";
import { Stop, type StopCause } from "../../control/stop.js";
import { answerData } from "../../extensions/answer.js";
import { runToEnd } from "../../extensions/conclude.js";
import { type AgentScope, agentScope } from "../../extensions/scope.js";
import { thisHolder } from "../../journal/holder.js";
import { notify } from "../../observe/emit.js";
import type { RunRequest } from "../contract/program.js";
import { reactProgram } from "../react/react-program.js";
import { workflowProgram } from "../workflow/workflow-program.js";

export const MAX_AGENT_DEPTH = 3;

const STATUS_AT_STOP: Partial<Record<StopCause["kind"], RunStatus>> = {
  pause: "paused",
  cancel: "cancelled",
  fail: "failed",
};

/**
 * Runs an agent's loop, or a workflow, on another thread of the same journal. After a crash it is entered again, and is
 * never in doubt.
 */
export const subAgentExecutor: Executor = {
  // A workflow parses its input at every replay, and must get the same defaults each time.
  complete(prepared) {
    const { call, tool, text, args } = prepared;
    if (call.subAgent !== undefined || !isWorkflow(subAgentOf(tool))) return undefined;
    return completeText(text, args, (each) => validateArguments(tool, each)).then((whole) => ({
      ...prepared,
      text: whole.text,
    }));
  },

  async execute(scope: AgentScope, prepared) {
    try {
      return { kind: "returned", value: await enterChild(scope, prepared, subAgentOf(prepared.tool) as Agent) };
    } catch (error) {
      const isPause = error instanceof Stop && error.why.kind === "pause";
      return isPause ? { kind: "held", reason: "A call that it made waits." } : outcomeOfError(error, "other");
    }
  },
};

/** Starts the child, or goes on with it. It is known by its parent's call, so a repeated task gets a fresh one. */
async function enterChild(parent: AgentScope, prepared: PreparedCall, agent: Agent): Promise<unknown> {
  const { journal, info } = parent;
  const { call } = prepared;
  const path = [...info.path, call.id];
  if (path.length > MAX_AGENT_DEPTH)
    throw new Error(
      `Sub-agents may nest ${MAX_AGENT_DEPTH} deep. ${isWorkflow(agent as unknown) ? "A workflow as a tool counts as one: use w.start" : "Do this task yourself"}.`,
    );

  const resumed = call.id in journal.session.children;
  if (!resumed) {
    const request = requestFor(agent, prepared);
    journal.stage({
      type: "run_started",
      path,
      format: JOURNAL_FORMAT,
      holder: thisHolder(),
      agent: agent.name,
      ...request,
    });
  }
  const scope = childScope(parent, call, agent, true);
  const { run } = scope.thread;
  if (run.status === "running") await work(scope, call, resumed);

  const { termination, reply, output } = run;
  if (termination) return receipt({ failed: true, result: describeFailure(agent, termination) });
  if (output) return decodeOutput(output);
  const data = agent.output && (await answerData(scope));
  return data && "value" in data ? data.value : reply?.text;
}

function requestFor(agent: Agent, { args, text }: PreparedCall): RunRequest {
  if (isWorkflow(agent)) return { paradigm: "workflow", input: agent.input && JSON.parse(text) };
  if (agent.models.length === 0) throw new Error(`Agent "${agent.name}" has no model.`);
  const prompt = { role: "user", content: (args as { task: string }).task } as const;
  return { paradigm: agent.reflection ? "reflective" : "react", prompt };
}

/** The scope of the child that has been started under a call. */
export function childScope(parent: AgentScope, call: Call, entry: Agent, usesModel = false): AgentScope {
  const { env, journal, control, listener, beforeNewEffect } = parent;
  const path = [...parent.info.path, call.id];
  const thread = journal.session.children[call.id] as Thread;
  const info = { ...parent.info, path };
  return agentScope({ env, journal, control, entry, thread, parent, path, info, listener, beforeNewEffect }, usesModel);
}

/** A child's own failure is a result for its parent. Any other stop is the root's, and leaves the child to be resumed. */
async function work(scope: AgentScope, call: Call, resumed: boolean): Promise<void> {
  const { journal, control, path, thread, agent } = scope;
  const { run } = thread;
  const isOwn = (stop: Stop): boolean => stop.why.kind === "fail" && !stop.why.shared && stop !== control.stop;
  // Once it has been undone, or `afterRun` has been told, there is no going on.
  const endsChild = (stop: Stop): boolean =>
    isOwn(stop) && (!abortsPlan(scope, call) || run.concluded !== undefined || "final" in stop.why);
  const program = run.paradigm === "workflow" ? workflowProgram : reactProgram;

  await notify(scope, "onSessionStart", () => ({ paradigm: run.paradigm, resumed }));
  const stop = await runToEnd(scope, () => program.run(scope, resumed), endsChild);
  const termination = stop?.why.kind === "fail" ? stop.why.termination : undefined;
  const isOver = !stop || endsChild(stop);
  if (isOver) {
    if (stop) closeCalls(journal, openCallsBelow(journal.session, call), "its agent had failed");
    journal.stage({
      type: "run_ended",
      path,
      status: stop ? "failed" : "completed",
      termination,
      output: scope.output,
    });
  }
  await notify(scope, "onSessionEnd", () => ({
    status: (stop && statusAt(stop, scope, call)) ?? run.status,
    usage: { ...run.usage },
    termination,
  }));
  if (isOver) return;
  throw termination && isOwn(stop) ? Stop.stepFailed(stepOf(call) ?? "", describeFailure(agent, termination)) : stop;
}

function statusAt({ why }: Stop, { journal }: AgentScope, { id }: Call): RunStatus | undefined {
  const needsAnswer = (): boolean => waitingForAnswers(journal.session).some(({ call }) => call.path.includes(id));
  return why.kind === "pause" && !needsAnswer() ? "waiting" : STATUS_AT_STOP[why.kind];
}

/** Resuming the plan would try the step again, and a fresh child would repeat what this one has done. So it is kept. */
function abortsPlan({ journal }: AgentScope, call: Call): boolean {
  const { origin } = call;
  const steps = journal.session.root.run.plan?.json.steps;
  return origin.type === "step" && steps?.find(({ id }) => id === origin.step)?.onError !== "skip";
}

function describeFailure(agent: Agent, { reason, message }: Termination): string {
  return `${isWorkflow(agent as unknown) ? "Workflow" : "Agent"} "${agent.name}" failed (${reason}): ${message}`;
}
