import type { Agent } from "@nonoka/core";
import type { Operation, Pending, Request } from "../events.js";
import type { Program } from "../program/program.js";
import type { Process } from "../world/process.js";
import type { World } from "../world/world.js";

/** What the driver acts on: the world, the code that is deployed, and the sessions so far. */
export interface Stage {
  readonly world: World;
  program: Program;
  agent: Agent<Process>;
  readonly sessions: Session[];
  /** The session that most actions go to. */
  current: Session;
  /** For ids and amounts that must not recur. */
  serial: number;
}

/**
 * What a client can know of a session from the replies that it has had.
 * - `unconfirmed`: a request was sent, and may not have been recorded.
 * - `unknown`: a process died or gave up, or two had the session in turn.
 */
export type Standing = "idle" | "unconfirmed" | "unknown" | "paused" | "failed" | "gone";

export interface Session {
  readonly id: string;
  standing: Standing;
  pending: readonly Pending[];
  readonly requests: Request[];
  /** The resumes that carried decisions, and whether each has been acknowledged. */
  readonly decisions: { operation: Operation; isAcknowledged: boolean }[];
  /** The ids of the external calls that its host has declined. */
  readonly declined: Set<string>;
}

export function newSession(id: string, standing: Standing): Session {
  return { id, standing, pending: [], requests: [], decisions: [], declined: new Set() };
}

/** The id of the session's latest request. A fork has none until it gets one of its own. */
export function runOf({ requests }: Session): string {
  return requests.at(-1)?.id ?? "inherited";
}

export function requestOperation(session: Session, request: Request): Operation {
  return { method: "request", session: session.id, run: request.id, request };
}

export function resumeOperation(session: Session): Operation {
  return { method: "resume", session: session.id, run: runOf(session) };
}
