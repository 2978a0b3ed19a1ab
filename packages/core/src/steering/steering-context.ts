import type { Agent } from "../agent/agent.js";
import type { Content, Message } from "../messages/message.js";
import type { Effect } from "../session/call.js";
import type { CallStatus } from "../session/records.js";
import type { Execution } from "../tools/capability.js";
import type { ReceiptFacts } from "../tools/results.js";
import type { CallTool, RunInfo } from "../tools/run-context.js";

/** A call and how it ended, as the journal has it. */
export interface FinishedCall {
  readonly id: string;
  readonly tool: string;
  /** Its id in a plan, or its key in a workflow. */
  readonly step?: string | undefined;
  /** The arguments that it ran with, after any edit. The raw text if they are not JSON. */
  readonly args: unknown;
  readonly status: CallStatus;
  /** What the outside world may have seen of it. */
  readonly effect: Effect;
  /** The whole result, or what the model was told instead. */
  readonly result: unknown;
  readonly receipt: ReceiptFacts | undefined;
  /** What the tool declared at the time. Empty if it never started. */
  readonly execution: Execution;
}

export interface GenerateOptions {
  prompt: Content;
  system?: string;
  /** The agent's models by default. */
  model?: string | readonly string[];
  maxTokens?: number;
}

/**
 * What extensions and context strategies work with. `generate`, `callTool` and `runAgent` are journaled and
 * budgeted: if the process dies and the callback runs again, they give their recorded results. They throw when
 * they fail, which a callback may catch, and when the run must pause or stop, which holds even if it is caught.
 */
export interface SteeringContext<Deps = unknown> extends RunInfo<Deps> {
  /** What the model sees. Never change it. */
  readonly messages: readonly Message[];
  /** The text of the prompt that started this run, and of any messages that the run has taken since. */
  readonly task: string;
  /** How many replies the model has given in this run. */
  readonly turn: number;
  /** Asks a model for text, outside the conversation. */
  generate(options: GenerateOptions): Promise<string>;
  readonly callTool: CallTool<Deps>;
  runAgent<Data>(agent: Agent<Deps, Data>, task: string): Promise<Data>;
  /** The calls that this run and its sub-agents have finished, oldest first, read from the journal. */
  evidence(): Promise<FinishedCall[]>;
}
