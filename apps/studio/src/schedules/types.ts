import type { SessionInfo } from "../api/types.js";

export interface ScheduleInfo {
  name: string;
  cron: string;
  timezone: string;
  workflow: string;
  tenant?: string;
  next: number[];
  hasBegun: boolean;
  overdueSince?: number;
}

export interface PastTime {
  time: number;
  session: SessionInfo;
  /** Why it was not run. */
  skipped?: string;
  missedSince?: number;
}
