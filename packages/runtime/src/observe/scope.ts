import type { Agent, RunEvent, RunInfo } from "@nonoka/core";
import type { Session, Thread } from "@nonoka/core/internal";
import type { Control } from "../control/control.js";
import { Stop } from "../control/stop.js";
import type { Journal, JournalSettings } from "../journal/writer.js";
import type { HookRegistry } from "./hook-registry.js";
import type { MiddlewareChains } from "./middleware.js";

/** Fields come first, as with pino. `console` fits too. */
export type Logger = Record<"debug" | "info" | "warn" | "error", (fields: object, message: string) => void>;

/** `size`: about how many characters the event holds. */
export type Listener = (event: RunEvent, size: number, session: Session) => void;

/** What one Runner's runs share. Each layer above adds what it needs. */
export interface RunEnvironment extends JournalSettings {
  readonly hooks: HookRegistry;
  readonly middleware: MiddlewareChains;
  readonly logger: Logger | undefined;
  readonly graceMs: number;
  /** Those who `watch` a session from this process, by session id. */
  readonly watchers: Map<string, Set<Listener>>;
}

/**
 * One agent at work on one thread of a session, in this process. Nothing in it outlives the process, or needs to.
 * Each layer above adds what it needs.
 */
export interface RunScope {
  readonly env: RunEnvironment;
  readonly journal: Journal;
  readonly control: Control;
  /** The agent that the thread began with, and the one that acts now. They differ only where there are handoffs. */
  readonly entry: Agent;
  readonly agent: Agent;
  readonly thread: Thread;
  /** The scope of the agent that delegated to this one. */
  readonly parent: RunScope | undefined;
  /** As records have it: undefined for the root. */
  readonly path: readonly string[] | undefined;
  readonly info: RunInfo;
  /** The caller's stream. */
  readonly listener: Listener | undefined;
}

/** This scope and those above it, whose limits and approval rules bind it too. */
export function lineage(scope: RunScope): RunScope[] {
  return scope.parent ? [scope, ...lineage(scope.parent)] : [scope];
}

/** Throws if the run has been told to stop, or if a record has doomed it. */
export function assertCanGoOn({ control, thread }: RunScope): void {
  control.check();
  const { failure } = thread.run;
  if (failure) throw Stop.fail(failure.reason, failure.message);
}
