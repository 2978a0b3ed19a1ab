import { NonokaError } from "@nonoka/core";
import { MAX_TIMEOUT_MS } from "@nonoka/core/internal";
import type { Cluster, Redis } from "ioredis";

export type RedisOptions = (
  | {
      /** `redis://` or `rediss://`. For a cluster, the address of any one node. */
      url: string;
      client?: undefined;
    }
  | {
      /** Your own connection, which `close()` leaves open. */
      client: Redis | Cluster;
      url?: undefined;
    }
) & {
  /** Starts every key ("nonoka:"). */
  prefix?: string | undefined;
  /** How long to wait for a connection, a reply or a replica before `store_unavailable` (5,000). */
  timeoutMs?: number | undefined;
  /**
   * Uses the server whatever its settings, for one that is durable by other means. By default, one that can lose an
   * acknowledged write, or that cannot be checked, is refused with `store_not_durable`.
   */
  assumeDurable?: boolean | undefined;
};

export function checkOptions({ url, client, prefix = "", timeoutMs, assumeDurable = false }: RedisOptions): void {
  if ((url === undefined) === (client === undefined)) refuse("Redis needs either a url or a client, and not both.");
  if (url !== undefined && !isRedisUrl(url)) {
    // The URL is not shown, since it may hold a password.
    refuse("The Redis url must look like redis://user:password@host:6379/0, with the password percent-encoded.");
  }
  if (/[{}]/.test(prefix)) refuse(`The prefix "${prefix}" has a brace, which Redis reads as a hash tag. Remove it.`);
  checkDuration("timeoutMs", timeoutMs, MAX_TIMEOUT_MS);
  if (typeof assumeDurable !== "boolean") refuse("assumeDurable must be true or false.");
}

export function checkDuration(name: string, ms: number | undefined, max: number): void {
  if (ms === undefined || (Number.isInteger(ms) && ms > 0 && ms <= max)) return;
  refuse(`${name} must be a whole number from 1 to ${max}, not ${ms}.`);
}

function isRedisUrl(text: string): boolean {
  try {
    const { protocol, hostname, pathname, search, hash, username, password } = new URL(text);
    // This throws if either has a stray "%".
    decodeURIComponent(`${username}:${password}`);
    // An unencoded "/", "?" or "#" in a password pushes the real host past the end of the address.
    return /^rediss?:$/.test(protocol) && hostname !== "" && /^\/?\d*$/.test(pathname) && !/@/.test(search + hash);
  } catch {
    return false;
  }
}

function refuse(message: string): never {
  throw new NonokaError("invalid_argument", message);
}
