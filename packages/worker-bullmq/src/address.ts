import { NonokaError } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import type { Backend } from "./backend.js";
import { checkCount, refuse } from "./checks.js";
import { postgresError } from "./postgres/errors.js";

export interface QueueOptions {
  /** `redis://`, `rediss://`, `postgres://` or `postgresql://`. For a Redis cluster, the address of any one node. */
  url: string;
  /** "runs" by default. All the workers of a queue need the same agents and the same store. */
  name?: string | undefined;
  /** On Postgres, the schema that holds the queues' tables and nothing else. "nonoka_queue" by default. */
  schema?: string | undefined;
  /** How long to wait for the server before `queue_unavailable`. 5,000 by default. */
  timeoutMs?: number | undefined;
}

/** Where a queue lives. It gives every failure a deadline and a code. */
export class QueueAddress {
  readonly server: "Redis" | "Postgres";
  readonly name: string;
  readonly schema: string;
  readonly timeoutMs: number;
  /** The server's address, for messages. */
  readonly where: string;
  readonly #url: string;

  constructor({ url, name = "runs", schema, timeoutMs = 5000 }: QueueOptions) {
    const postgresHost = postgresHostOf(url);
    // The URL is not shown, since it may hold a password.
    if (postgresHost === undefined && !isRedisUrl(url))
      refuse(
        "The queue's url must look like redis://user:password@host:6379/0 or postgres://user:password@host:5432/database, with the password percent-encoded.",
      );
    if (!/^[\w.-]+$/.test(name)) refuse(`A queue's name has letters, digits, ".", "_" and "-", unlike "${name}".`);
    checkCount("timeoutMs", timeoutMs);
    this.server = postgresHost === undefined ? "Redis" : "Postgres";
    if (schema !== undefined && this.server === "Redis") refuse("Only a queue on Postgres has a schema. Leave it out.");
    this.schema = schema ?? "nonoka_queue";
    if (!/^(?!pg_)[a-z_][a-z\d_]{0,62}$/.test(this.schema))
      refuse(
        `A queue's schema has up to 63 lower-case letters, digits and "_", and no digit or "pg_" first, unlike "${schema}".`,
      );
    this.name = name;
    this.timeoutMs = timeoutMs;
    this.where = postgresHost ?? new URL(url).host;
    this.#url = url;
  }

  /** Not a field, which a log of this object would show. */
  get url(): string {
    return this.#url;
  }

  async backend(): Promise<Backend> {
    if (this.server === "Redis") return (await import("./redis/backend.js")).redisBackend(this);
    return (await import("./postgres/backend.js")).postgresBackend(this);
  }

  async within<T>(work: Promise<T>, timeoutMs = this.timeoutMs): Promise<T> {
    let timer: NodeJS.Timeout | undefined;
    const deadline = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new Error(`no reply in ${timeoutMs} ms`)), timeoutMs);
    });
    try {
      return await Promise.race([work, deadline]);
    } catch (error) {
      throw this.errorFor(error);
    } finally {
      clearTimeout(timer);
    }
  }

  errorFor(error: unknown): NonokaError {
    if (error instanceof NonokaError) return error;
    if (this.server === "Postgres") return postgresError(error, this.where, this.schema);
    // With no `cause`: the driver's errors hold the command that failed, with its password or its prompt.
    return new NonokaError(
      "queue_unavailable",
      `The queue's Redis at ${this.where} cannot be used (${messageOf(error)}). Check that it is running, and that the address and password are right.`,
    );
  }
}

function isRedisUrl(text: string): boolean {
  try {
    const url = new URL(text);
    // This throws if either has a stray "%".
    decodeURIComponent(`${url.username}:${url.password}`);
    const isWhole = url.hostname !== "" && /^\/?\d*$/.test(url.pathname) && !/@/.test(url.search + url.hash);
    return isWhole && /^rediss?:$/.test(url.protocol);
  } catch {
    return false;
  }
}

/** Undefined unless it is a whole Postgres URL. */
function postgresHostOf(text: string): string | undefined {
  try {
    // A socket's URL has a user and no host, which URL does not take.
    const url = new URL(text.replace("@/", "@localhost/"));
    // An unencoded "/", "?" or "#" in a password pushes the real host past the end of the address.
    const isWhole = !/@/.test(url.pathname + url.hash + url.search.split("=", 1)[0]);
    if (!isWhole || !/^postgres(ql)?:$/.test(url.protocol)) return undefined;
    return url.searchParams.get("host") ?? (url.host || "localhost");
  } catch {
    return undefined;
  }
}
