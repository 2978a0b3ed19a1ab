import type { Usage } from "../models/usage.js";
import type { Paradigm, RunStatus, Termination } from "../session/outcome.js";
import type { Lease } from "./checkpoint-store.js";

/** What listing shows of a session. `agent`, `owner`, `tenant`, `forkedFrom` and `createdAt` never change. */
export interface SessionSummary {
  agent: string;
  owner?: string | undefined;
  tenant?: string | undefined;
  /** The id of the session that this one is a fork of. */
  forkedFrom?: string | undefined;
  createdAt: number;
  updatedAt: number;
  status: RunStatus;
  paradigm: Paradigm;
  /** The start of the first prompt or, until there is one, of the first plan's objective or workflow's name. */
  title: string;
  usage: Usage;
  /** How many calls wait for a decision. */
  pending: number;
  reason?: Termination["reason"] | undefined;
  /** When the session becomes due, in milliseconds since 1970. */
  wakeAt?: number | undefined;
  /** What the events that no wait has taken count for. Absent if there are none. */
  eventBytes?: number | undefined;
  /** How many messages the model has yet to see, beside those in the inbox. Absent if there are none. */
  keptMessages?: number | undefined;
  /** The position at which its conversation was last rewound. */
  rewoundAt?: number | undefined;
  /** How many processes in a row have taken the run up without getting any further. Absent if none has. */
  takeovers?: number | undefined;
}

export interface SessionRow extends SessionSummary {
  id: string;
  /** The journal's true length. */
  length: number;
  /** Present only while it has not expired. */
  lease?: Lease | undefined;
  /** Its summary could not be read, so it has only what the store knows otherwise. The next summary mends it. */
  damaged?: true | undefined;
}

interface Paging {
  limit: number;
  /** From the page before. One that the store did not issue is an `invalid_argument`. */
  cursor?: string | undefined;
}

export interface SessionQuery extends Paging {
  status?: RunStatus | undefined;
  agent?: string | undefined;
  owner?: string | undefined;
  tenant?: string | undefined;
}

export interface DueQuery extends Paging {
  /** What `wakeAt` is compared with. The store's own clock by default. */
  now?: number | undefined;
}

export interface RowPage {
  rows: SessionRow[];
  /** Present if there may be more. */
  cursor?: string | undefined;
}
