import type { Agent, Awaitable, Capability, RunInfo, ToolOutput } from "@nonoka/core";
import type { EvidenceReader } from "../calls/evidence.js";
import type { CallEnvironment, CallScope } from "../calls/scope.js";
import { type Toolset, toolsetOf } from "../calls/toolset.js";
import { Limiter } from "../control/limiter.js";
import { actingAgent } from "../handoffs/acting-agent.js";

export interface AgentEnvironment extends CallEnvironment {
  /** What `runAgent` calls. Passed in from above, like the executors. */
  readonly agentTool: (agent: Agent) => Capability;
}

/** The whole scope of an agent's run. */
export interface AgentScope extends CallScope {
  readonly env: AgentEnvironment;
  /** What the agent gave as its system prompt, and that as text once the loop has waited for it. */
  readonly prompted: Awaitable<string>;
  systemPrompt: string;
  /** The toolset that the thread's briefing is known to match. */
  briefed?: Toolset;
  evidence?: EvidenceReader;
  /** The last answer that fitted the agent's `output`, so that it is parsed only once. */
  parsed?: { text: string; data: unknown };
  /** What the run's body has returned, for the record of its end. */
  output?: ToolOutput;
}

type Parts = Omit<AgentScope, "agent" | "limiter" | "toolset" | "prompted" | "systemPrompt" | "info"> & {
  info: Omit<RunInfo, "agent">;
};

/** The scope of the agent that has the thread now. With `usesModel`, its system prompt is asked for. */
export function agentScope(parts: Parts, usesModel: boolean): AgentScope {
  const agent = actingAgent(parts.entry, parts.thread);
  return {
    ...parts,
    agent,
    info: { ...parts.info, agent: agent.name },
    limiter: new Limiter(agent.maxConcurrency),
    toolset: toolsetOf(agent),
    prompted: usesModel ? systemPromptOf(agent, parts.info.deps) : "",
    systemPrompt: "",
  };
}

function systemPromptOf({ systemPrompt }: Agent, deps: unknown): Awaitable<string> {
  const prompted = typeof systemPrompt === "string" ? systemPrompt : systemPrompt(deps);
  // The run may stop before the loop gets to wait for it.
  if (typeof prompted !== "string") prompted.then(undefined, () => {});
  return prompted;
}
