import { NonokaError } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import { Cluster, Redis } from "ioredis";

export interface QueueOptions {
  /** `redis://` or `rediss://`. For a cluster, the address of any one node. */
  url: string;
  /** "runs" by default. All the workers of a queue need the same agents and the same store. */
  name?: string | undefined;
  /** How long to wait for Redis before `queue_unavailable`. 5,000 by default. */
  timeoutMs?: number | undefined;
}

export type Client = Redis | Cluster;

/** How long an idle BullMQ worker may ask Redis to hold its reply back. */
const LONGEST_BLOCK_MS = 10_000;
/** Keeps every delay within what Node's timers can hold. */
const MAX_COUNT = 1_000_000_000;

/** Where a queue lives. It connects, and gives every failure a deadline and a code. */
export class QueueAddress {
  readonly name: string;
  /** The braces keep a queue's keys in one hash slot. */
  readonly prefix = "nonoka:{queue}";
  readonly #url: URL;
  readonly #timeoutMs: number;

  constructor({ url, name = "runs", timeoutMs = 5000 }: QueueOptions) {
    // The URL is not shown, since it may hold a password.
    if (!isRedisUrl(url))
      refuse("The queue's url must look like redis://user:password@host:6379/0, with the password percent-encoded.");
    if (!/^[\w.-]+$/.test(name)) refuse(`A queue's name has letters, digits, ".", "_" and "-", unlike "${name}".`);
    checkCount("timeoutMs", timeoutMs);
    this.name = name;
    this.#url = new URL(url);
    this.#timeoutMs = timeoutMs;
  }

  /** A `patient` client holds its commands through an outage, as a worker must. Any other fails them at once. */
  async connect(patient: boolean): Promise<Client> {
    const shared = { lazyConnect: true, enableOfflineQueue: patient };
    const settings = {
      maxRetriesPerRequest: patient ? null : 0,
      disconnectTimeout: 0,
      // After a failover or a partition the address may work, while this socket is silent or leads to a replica.
      socketTimeout: this.#timeoutMs + (patient ? LONGEST_BLOCK_MS : 0),
      reconnectOnError: ({ message }: Error) => message.includes("READONLY"),
    };
    const retryStrategy = (attempt: number): number => Math.min(attempt * 50, 500);
    const node = await this.#open(new Redis(this.#url.href, { ...shared, ...settings, retryStrategy }));
    const info = await this.#orDisconnect(node, node.info("cluster"));
    if (!info.includes("cluster_enabled:1")) return node;
    node.disconnect();
    const { host, port, username, password, tls } = node.options;
    return this.#open(
      new Cluster([{ host, port }], {
        ...shared,
        clusterRetryStrategy: retryStrategy,
        dnsLookup: (hostname, done) => done(null, hostname),
        redisOptions: { ...settings, username, password, tls },
      }),
    );
  }

  async within<T>(work: Promise<T>): Promise<T> {
    let timer: NodeJS.Timeout | undefined;
    const deadline = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new Error(`no reply in ${this.#timeoutMs} ms`)), this.#timeoutMs);
    });
    try {
      return await Promise.race([work, deadline]);
    } catch (error) {
      if (error instanceof NonokaError) throw error;
      // With no `cause`: the driver's errors hold the command that failed, with its password or its prompt.
      throw new NonokaError(
        "queue_unavailable",
        `The queue's Redis at ${this.#url.host} cannot be used (${messageOf(error)}). Check that it is running, and that the address and password are right.`,
      );
    } finally {
      clearTimeout(timer);
    }
  }

  async #open<T extends Client>(client: T): Promise<T> {
    // The event says why, where `connect` only says that the connection closed.
    const failed = new Promise<never>((_, reject) => client.on("error", reject));
    await this.#orDisconnect(client, Promise.race([failed, client.connect()]));
    return client;
  }

  async #orDisconnect<T>(client: Client, work: Promise<T>): Promise<T> {
    try {
      return await this.within(work);
    } catch (error) {
      client.disconnect();
      throw error;
    }
  }
}

function isRedisUrl(text: string): boolean {
  try {
    const url = new URL(text);
    decodeURIComponent(url.username + url.password);
    const isWhole = url.hostname !== "" && /^\/?\d*$/.test(url.pathname) && !/@/.test(url.search + url.hash);
    return isWhole && /^rediss?:$/.test(url.protocol);
  } catch {
    return false;
  }
}

export function checkCount(name: string, value: number): void {
  if (Number.isInteger(value) && value > 0 && value <= MAX_COUNT) return;
  refuse(`${name} must be a whole number from 1 to ${MAX_COUNT}, not ${value}.`);
}

export function refuse(message: string): never {
  throw new NonokaError("invalid_argument", message);
}
