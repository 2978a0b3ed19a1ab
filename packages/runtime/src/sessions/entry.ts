import type { Agent } from "@nonoka/core";
import type { Call, CheckedDecision, Session } from "@nonoka/core/internal";
import type { Journal } from "../journal/writer.js";
import type { Listener } from "../observe/scope.js";
import type { RunRequest } from "../programs/contract/program.js";
import type { Ownership } from "./access.js";
import type { ToolFinder } from "./catch-up.js";
import type { ActiveRun } from "./environment.js";
import type { RunResult } from "./result.js";

export interface EntryOptions extends Ownership {
  deps?: unknown;
  /** Aborting it cancels the run. */
  signal?: AbortSignal | undefined;
  /**
   * Aborting it leaves the run at its next commit, for any process to resume, and rejects with `run_suspended`.
   * One that is already aborted has the request checked and recorded, and nothing run: a way to hand it to a queue.
   */
  suspend?: AbortSignal | undefined;
}

export const ENTRY_OPTIONS = ["deps", "signal", "suspend"] as const;

/** A request to start or to resume a run. */
export interface Entry {
  agent: Agent;
  sessionId: string;
  options: EntryOptions;
  admit: (session: Session, arrival: Arrival) => Promise<Admission>;
  /** The id was made up for this request, so it is nobody's name for another. */
  isIdGenerated?: boolean | undefined;
  /** A worker has found the session due, and nobody waits for the answer. */
  isWake?: boolean | undefined;
  /** It asks only that the session go on, so a run that `send` has started in this Runner will do. */
  mayJoin?: boolean | undefined;
  /** It takes the place of the run under way, and so cancels one that a process holds. */
  rewinds?: boolean | undefined;
  /** In place of `options.deps`. It is asked once the takeover is counted, and about the session as it really is. */
  depsOf?: ((session: Session) => Promise<unknown>) | undefined;
  listener?: Listener | undefined;
  onProgress?: ActiveRun["onProgress"];
}

/** What the store says of a session, beside its journal. */
export interface Arrival {
  /** What is remembered of earlier sessions with this id. */
  tombstone?: string | undefined;
  mayHaveEvents?: boolean | undefined;
}

/** What a request comes to, given the session. Working it out changes nothing. */
export type Admission =
  /** It has been dealt with before, or there is nothing to do yet. `unlessCode`: what to do if changed code has more. */
  { result: RunResult<unknown>; unlessCode?: Beginning | undefined; isOfPastRun?: true } | Beginning;

export interface Beginning {
  /** Stages its first records, and returns the calls that those finished. */
  begin: (journal: Journal) => Call[];
  /** The last check before they are written, once the code has been replayed and its calls' tools are known. */
  confirm?: ((toolOf: ToolFinder) => Promise<void>) | undefined;
  /** Present for a request that carries decisions, with those that are new. They do not have to wait for the lease. */
  deciding?: { fresh: readonly CheckedDecision[]; pendingIds: readonly string[] } | undefined;
  request: RunRequest;
  resumed: boolean;
}
