import { NonokaError } from "@nonoka/core";
import { MAX_TIMEOUT_MS } from "@nonoka/core/internal";
import type { Pool } from "pg";

export type PostgresOptions = (
  | {
      /** `postgres://` or `postgresql://`. */
      url: string;
      pool?: undefined;
    }
  | {
      /** Your own pool, which `close()` leaves open. */
      pool: Pool;
      url?: undefined;
    }
) & {
  /** Holds all of Nonoka's tables ("nonoka"). */
  schema?: string | undefined;
  /** How long to wait for a connection or a reply before `store_unavailable` (5,000). */
  timeoutMs?: number | undefined;
  /**
   * Uses the server whatever its settings, for one that is durable by other means. By default, one that can lose a
   * commit is refused with `store_not_durable`.
   */
  assumeDurable?: boolean | undefined;
};

const KNOWN = ["url", "pool", "schema", "timeoutMs", "assumeDurable"];

/** `more`: the names of the caller's own options. */
export function checkOptions(options: PostgresOptions, more: readonly string[] = []): void {
  const { url, pool, schema = "nonoka", timeoutMs, assumeDurable = false } = options ?? {};
  if ((url === undefined) === (pool === undefined)) refuse("Postgres needs either a url or a pool, and not both.");
  const unknown = Object.keys(options).find((key) => !KNOWN.includes(key) && !more.includes(key));
  if (unknown) refuse(`"${unknown}" is not an option for Postgres. Options: ${[...KNOWN, ...more].join(", ")}.`);
  // The URL is not shown, since it may hold a password.
  if (url !== undefined && !isPostgresUrl(url))
    refuse(
      "The Postgres url must look like postgres://user:password@host:5432/database, with the password percent-encoded.",
    );
  if (pool !== undefined && typeof pool?.totalCount !== "number")
    refuse("pool must be a Pool from pg, and not a Client.");
  if (!/^(?!pg_)[a-z_][a-z\d_]{0,62}$/.test(schema))
    refuse(
      `The schema ${JSON.stringify(schema)} must be 1 to 63 lower-case letters, digits or "_", and not begin with a digit or "pg_".`,
    );
  checkDuration("timeoutMs", timeoutMs, MAX_TIMEOUT_MS);
  if (typeof assumeDurable !== "boolean") refuse("assumeDurable must be true or false.");
}

export function checkDuration(name: string, ms: number | undefined, max: number): void {
  if (ms === undefined || (Number.isInteger(ms) && ms > 0 && ms <= max)) return;
  refuse(`${name} must be a whole number from 1 to ${max}, not ${ms}.`);
}

function isPostgresUrl(text: string): boolean {
  try {
    // A socket's URL has a user and no host, which URL does not take.
    const { protocol, pathname, search, hash } = new URL(text.replace("@/", "@socket/"));
    // An unencoded "/", "?" or "#" in a password pushes the real host past the end of the address.
    return /^postgres(ql)?:$/.test(protocol) && !/@/.test(pathname + hash + search.split("=", 1)[0]);
  } catch {
    return false;
  }
}

function refuse(message: string): never {
  throw new NonokaError("invalid_argument", message);
}
