import { NonokaError } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";

/** Each kind of failure: how Redis's reply starts, and what to do about it. */
const FAILURES: [reply: RegExp, code: string, problem: string, fix: string][] = [
  [/^NEWFORMAT/, "format_too_new", "holds data from a newer Nonoka", "Upgrade @nonoka/store-redis."],
  [/^LOSTKEY/, "store_corrupt", "has lost part of a session", "Restore or delete its keys, and turn eviction off."],
  [/\bWRONGTYPE/, "store_corrupt", "has another program's data in Nonoka's keys", "Choose another prefix."],
  [/\bREADONLY/, "store_read_only", "is a replica", "Connect to the primary."],
  [/\bOOM /, "store_full", "is out of memory", "Raise its maxmemory."],
  [/^(WRONGPASS|NOAUTH|NOPERM)/, "store_unavailable", "refused this user", "Check the user, password and permissions."],
  [/\bNOREPLICAS/, "store_unavailable", "has no replica that answers", "Bring one back, or detach it for good."],
  [/^/, "store_unavailable", "cannot be used", "Check that it is running, and that the address is right."],
];

/** Has no `cause`: the driver's errors hold the command that failed, with its password or its records. */
export function storeError(server: string, error: unknown, password: string | undefined): NonokaError {
  if (error instanceof NonokaError) return error;
  const reply = messageOf(error);
  const [, code, problem, fix] = FAILURES.find(([pattern]) => pattern.test(reply)) as (typeof FAILURES)[number];
  return new NonokaError(
    code,
    `${server} ${problem} (${password ? reply.replaceAll(password, "***") : reply}). ${fix}`,
  );
}
