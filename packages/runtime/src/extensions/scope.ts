import type { Agent, Awaitable, Capability, ToolOutput } from "@nonoka/core";
import type { EvidenceReader } from "../calls/evidence.js";
import type { CallEnvironment, CallScope } from "../calls/scope.js";
import { type Toolset, toolsetOf } from "../calls/toolset.js";
import { Limiter } from "../control/limiter.js";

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
  /** What the run's main function has returned, for the record of its end. */
  output?: ToolOutput;
}

export function agentScope(parts: Omit<AgentScope, "limiter" | "toolset" | "systemPrompt">): AgentScope {
  const { agent } = parts;
  return { ...parts, limiter: new Limiter(agent.maxConcurrency), toolset: toolsetOf(agent), systemPrompt: "" };
}
