import {
  type Agent,
  type Call,
  isLive,
  JOURNAL_FORMAT,
  receipt,
  type Termination,
  type Tool,
  tool,
} from "@nonoka/core";
import type { Reentrant } from "../dispatch/attempt.js";
import { toolsetOf } from "../dispatch/toolset.js";
import { readEvidence } from "../journal/evidence.js";
import { thisHolder } from "../journal/holder.js";
import { systemPromptOf } from "../loop/briefing.js";
import { runToEnd } from "../loop/conclude.js";
import { runReactLoop } from "../loop/react-loop.js";
import { answerData } from "../loop/review-answer.js";
import { notify } from "../run/emit.js";
import type { Scope } from "../run/scope.js";
import type { Stop } from "../run/stop.js";

export const MAX_AGENT_DEPTH = 3;
const MAX_EFFECTS_LISTED = 50;

export interface AgentToolOptions {
  /** The agent's name by default. */
  name?: string;
  /** The agent's description by default. */
  description?: string;
  needsApproval?: boolean;
}

export interface AgentTool extends Reentrant {
  readonly agent: Agent;
}

/**
 * Lets one agent hand a task to another, which works in the same session with messages, a model and a turn budget
 * of its own. If all its tools are read-only then so is this, and several can work at once.
 */
export function agentTool<Deps, Data>(
  agent: Agent<Deps, Data>,
  options?: AgentToolOptions,
): Tool<{ task: string }, Data, Deps>;
export function agentTool(agent: Agent, options: AgentToolOptions = {}): Tool {
  const declared = tool({
    name: options.name ?? agent.name.replace(/[^\w-]/g, "_").slice(0, 64),
    description: options.description ?? agent.description ?? `Hand a task to the ${agent.name} agent.`,
    parameters: {
      type: "object",
      properties: { task: { type: "string", description: "The whole task: the agent sees nothing else." } },
      required: ["task"],
      additionalProperties: false,
    },
    execution: { readOnly: agent.tools.every((source) => !isLive(source) && source.execution.readOnly) },
    needsApproval: options.needsApproval,
    run() {
      throw new Error(`Sub-agent "${agent.name}" can only be run by a Runner.`);
    },
  });
  const delegate: AgentTool = {
    ...declared,
    agent,
    enter: (scope, call, args) => enterChild(scope, call, agent, (args as { task: string }).task),
  };
  return Object.freeze(delegate);
}

export function isAgentTool(capability: object | undefined): capability is AgentTool {
  return capability !== undefined && "enter" in capability && "agent" in capability;
}

/** Starts the child, or goes on with it. It is known by its parent's call, so a repeated task gets a fresh one. */
async function enterChild(parent: Scope, call: Call, agent: Agent, task: string): Promise<unknown> {
  const { journal, info } = parent;
  const path = [...info.path, call.id];
  if (path.length > MAX_AGENT_DEPTH)
    throw new Error(`Sub-agents may nest ${MAX_AGENT_DEPTH} deep. Do this task yourself.`);
  if (agent.models.length === 0) throw new Error(`Agent "${agent.name}" has no model.`);
  const resumed = call.id in journal.session.children;
  if (!resumed) {
    const prompt = { role: "user", content: task } as const;
    journal.stage({
      type: "run_started",
      path,
      format: JOURNAL_FORMAT,
      holder: thisHolder(),
      agent: agent.name,
      paradigm: "react",
      prompt,
    });
  }
  const thread = journal.session.children[call.id] as Scope["thread"];
  const { env, control, listener } = parent;
  const systemPrompt = await systemPromptOf(agent, info.deps);
  const scope: Scope = {
    env,
    journal,
    control,
    listener,
    agent,
    thread,
    parent,
    path,
    systemPrompt,
    info: { ...info, agent: agent.name, path },
    toolset: toolsetOf(agent),
  };

  if (thread.run.status === "running") await work(scope, resumed);
  const { termination } = thread.run;
  if (termination) return receipt({ failed: true, result: await describeFailure(scope, termination) });
  const data = await answerData(scope);
  return "value" in data ? data.value : thread.run.reply?.text;
}

/** A child's own failure is a result for its parent. Any other stop is the root's, and leaves the child to be resumed. */
async function work(scope: Scope, resumed: boolean): Promise<void> {
  const { journal, path, thread } = scope;
  await notify(scope, "onSessionStart", () => ({ paradigm: "react" as const, resumed }));
  const stop = await runToEnd(scope, runReactLoop);
  const termination = stop?.why.kind === "fail" ? stop.why.termination : undefined;
  const isOwn = !stop || (stop.why.kind === "fail" && !stop.why.shared && stop !== scope.control.stop);
  if (isOwn) journal.stage({ type: "run_ended", path, status: stop ? "failed" : "completed", termination });
  await notify(scope, "onSessionEnd", () => ({
    status: isOwn ? thread.run.status : statusOf(stop),
    usage: { ...thread.run.usage },
    termination,
  }));
  if (!isOwn) throw stop;
}

function statusOf(stop: Stop | undefined): "paused" | "cancelled" | "failed" | "running" {
  const kind = stop?.why.kind;
  return kind === "pause" ? "paused" : kind === "cancel" ? "cancelled" : kind === "fail" ? "failed" : "running";
}

/** The parent must know what was already done, or it would have a fresh child do it again. */
async function describeFailure(
  { env, journal, thread, info }: Scope,
  { reason, message }: Termination,
): Promise<string> {
  await journal.commit();
  const calls = await readEvidence(env.store, info.sessionId, thread.run.firstSeq, info.path);
  const effects = calls.filter(
    ({ status, execution }) => !execution.readOnly && (status === "ok" || status === "unknown"),
  );
  const listed = effects
    .slice(-MAX_EFFECTS_LISTED)
    .map(({ tool, args }) => `- ${tool} ${JSON.stringify(args).slice(0, 200)}`);
  const done =
    listed.length > 0 ? `\nIt had already made these calls, which have side effects:\n${listed.join("\n")}` : "";
  return `Agent "${info.agent}" failed (${reason}): ${message}${done}`;
}
