import type { JournalRecord, Termination } from "@nonoka/core";
import type { SessionRow } from "@nonoka/core/store";

export type SessionInfo = Omit<SessionRow, "lease"> & { interrupted: boolean };

export interface SessionPage {
  sessions: SessionInfo[];
  cursor?: string;
}

export interface RecordPage {
  session: SessionInfo;
  records: JournalRecord[];
}

export interface AgentInfo {
  name: string;
  description?: string;
  models: string[];
  reflective: boolean;
}

export interface Standing {
  termination?: Termination;
  /** It has failed, and cannot be resumed. */
  final?: true;
}

export function isOpen({ status }: SessionInfo): boolean {
  return status === "running" || status === "paused" || status === "waiting";
}

export function statusOf({ status, interrupted }: SessionInfo): string {
  return interrupted ? "interrupted" : status;
}
