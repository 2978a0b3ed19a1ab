export const EXIT = {
  completed: 0,
  failed: 1,
  usage: 2,
  paused: 3,
  busy: 4,
  waiting: 5,
  unscored: 6,
  cancelled: 130,
  terminated: 143,
} as const;

const FAILURES = [
  "format_too_new",
  "queue_unavailable",
  "fork_incomplete",
  "crash_loop",
  "inbox_full",
  "mcp_login_failed",
];

/** For a `NonokaError`. Apart from these few, its codes all mean that the command or the config must change. */
export function exitCodeFor(code: string): number {
  if (code === "session_busy" || code === "lease_lost") return EXIT.busy;
  if (code === "cancelled") return EXIT.cancelled;
  if (code === "terminated" || code === "runner_closed") return EXIT.terminated;
  if (code.startsWith("store_") || FAILURES.includes(code)) return EXIT.failed;
  return EXIT.usage;
}
