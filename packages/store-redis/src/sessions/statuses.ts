import type { RunStatus } from "@nonoka/core";

export const STATUSES = Object.keys({
  running: true,
  waiting: true,
  paused: true,
  completed: true,
  failed: true,
  cancelled: true,
} satisfies Record<RunStatus, true>);

export function isStatus(value: unknown): value is RunStatus {
  return STATUSES.includes(String(value));
}
