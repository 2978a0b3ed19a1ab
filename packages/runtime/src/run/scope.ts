import type { Agent, Awaitable, RunEvent, RunInfo } from "@nonoka/core";
import type { Thread } from "@nonoka/core/internal";
import type { TokenMeter } from "../context/token-meter.js";
import type { Toolset } from "../dispatch/toolset.js";
import type { SendableHistory } from "../gateway/sendable-history.js";
import type { EvidenceReader } from "../journal/evidence.js";
import type { Journal } from "../journal/writer.js";
import type { Control } from "./control.js";
import type { Environment } from "./environment.js";
import { Stop } from "./stop.js";

/** One agent at work on one thread of a session, in this process. Nothing in it outlives the process, or needs to. */
export interface Scope {
  readonly env: Environment;
  readonly journal: Journal;
  readonly control: Control;
  readonly agent: Agent;
  readonly thread: Thread;
  /** The scope of the agent that delegated to this one. */
  readonly parent: Scope | undefined;
  /** As records have it: undefined for the root. */
  readonly path: readonly string[] | undefined;
  readonly info: RunInfo;
  /** What the agent gave as its system prompt, and that as text once the loop has waited for it. */
  readonly prompted: Awaitable<string>;
  systemPrompt: string;
  /** The caller's stream. */
  readonly listener: ((event: RunEvent) => void) | undefined;
  /** The tools as of the last request to the model. */
  toolset: Toolset;
  /** The toolset that the thread's briefing is known to match. */
  briefed?: Toolset;
  history?: SendableHistory;
  meter?: TokenMeter;
  evidence?: EvidenceReader;
  /** The last answer that fitted the agent's `output`, so that it is parsed only once. */
  parsed?: { text: string; data: unknown };
}

/** This scope and those above it, whose limits and approval rules bind it too. */
export function lineage(scope: Scope): Scope[] {
  return scope.parent ? [scope, ...lineage(scope.parent)] : [scope];
}

/** Throws if the run has been told to stop, or if a record has doomed it. */
export function assertCanGoOn({ control, thread }: Scope): void {
  control.check();
  const { failure } = thread.run;
  if (failure) throw Stop.fail(failure.reason, failure.message);
}
