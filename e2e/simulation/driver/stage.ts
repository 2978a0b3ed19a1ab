import type { Agent } from "@nonoka/core";
import type { SessionView } from "@nonoka/runtime";
import type { Note, Operation, Pending, Request } from "../events.js";
import type { Program } from "../program/program.js";
import type { Process } from "../world/process.js";
import type { World } from "../world/world.js";
import type { Client } from "./client.js";

/** What the driver acts on: the world, the code that is deployed, and the sessions so far. */
export interface Stage {
  readonly world: World;
  code: Code;
  /** The code from before each breaking deploy that has not been rolled back. */
  readonly earlier: Code[];
  /** The processes that serve more than one call. */
  survivors: Client[];
  /** The chance that a call goes to one of the survivors. */
  readonly reuse: number;
  /** The signals that have been sent, acknowledged or not. */
  readonly signals: Operation[];
  /** The processes whose sends have been acknowledged, and which may still be at work in the background. */
  readonly senders: Client[];
  readonly sessions: Session[];
  /** The session that most actions go to. */
  current: Session;
  /** For ids and amounts that must not recur. */
  serial: number;
}

export interface Code {
  program: Program;
  roots: ReadonlyMap<string, Agent<Process>>;
  /** Only a breaking deploy changes it. */
  shape: number;
}

/**
 * What a client can know of a session from the replies that it has had.
 * - `unconfirmed`: a request was sent, and may not have been recorded.
 * - `unknown`: a process died or gave up, or two had the session in turn.
 * - `stuck`: it does not fit the code that is deployed.
 */
export type Standing = "idle" | "unconfirmed" | "unknown" | "paused" | "waiting" | "failed" | "stuck" | "gone";

export interface Session {
  readonly id: string;
  /** The name of its agent or workflow. */
  readonly root: string;
  standing: Standing;
  pending: readonly Pending[];
  requests: Request[];
  /** The messages that have been sent to it, acknowledged or not. */
  readonly sends: Note[];
  /** The request or message that began its latest run, if the program takes messages. */
  run?: string | undefined;
  /** How it stood when it was last looked up, which holds until its journal grows. */
  view?: SessionView | undefined;
  /** The resumes that carried decisions, and whether each has been acknowledged. */
  readonly decisions: { operation: Operation; isAcknowledged: boolean }[];
  /** The ids of the external calls that its host has declined. */
  readonly declined: Set<string>;
}

export function newSession(id: string, root: string, standing: Standing): Session {
  return { id, root, standing, pending: [], requests: [], sends: [], decisions: [], declined: new Set() };
}

export function hasWorkflows({ code }: Stage): boolean {
  return code.program.workflows.length > 0;
}

export function talks({ code }: Stage): boolean {
  return code.program.talks;
}

/** The id of what began the session's latest run. A fork has none until it gets one of its own. */
export function runOf({ requests, run }: Session): string {
  return run ?? requests.at(-1)?.id ?? "inherited";
}

export function requestOperation(session: Session, request: Request): Operation {
  return { method: "request", session: session.id, run: request.id, request };
}

export function resumeOperation(session: Session): Operation {
  return { method: "resume", session: session.id, run: runOf(session) };
}
