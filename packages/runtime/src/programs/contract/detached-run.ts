import type { Termination } from "@nonoka/core";
import type { InheritedRule, ReplyAddress, Session } from "@nonoka/core/internal";
import type { AgentEnvironment } from "../../extensions/scope.js";
import type { RunRequest } from "./program.js";

/** The first run of a new session, which is only recorded. A worker carries it out. */
export interface DetachedRun {
  sessionId: string;
  agent: string;
  request: RunRequest;
  /** Tells this start from any other. */
  requestId: string;
  owner: string | undefined;
  tenant: string | undefined;
  approval?: readonly InheritedRule[] | undefined;
  replyTo?: ReplyAddress | undefined;
}

/**
 * `started`: by this request, now or earlier. `exists`: by another, for the same agent, owner and tenant. `taken`: the
 * id is that of some other session.
 */
export type DetachedStart = "started" | "exists" | "taken";

export interface ProgramEnvironment extends AgentEnvironment {
  /** Passed in from above, like the executors. */
  readonly startDetached: (run: DetachedRun) => Promise<DetachedStart>;
  /** For a mistake that shows only after its run has stopped to wait. It does what it can, and never rejects. */
  readonly failAtRest: (session: Session, termination: Termination) => Promise<void>;
}
