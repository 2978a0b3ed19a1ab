import { setTimeout as sleep } from "node:timers/promises";
import { NonokaError } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import type { Cluster, Redis } from "ioredis";
import { createClient, createClusterClient } from "./clients.js";
import { storeError } from "./errors.js";
import { checkOptions, type RedisOptions } from "./options.js";
import type { Script } from "./script.js";

type Client = Redis | Cluster;

/** Gives every command a deadline and every failure a code, whoever owns the client and however it is set up. */
export class Connection {
  readonly prefix: string;
  /** Names the server in messages, without its credentials. */
  readonly #name: string;
  readonly #password: string | undefined;
  readonly #timeoutMs: number;
  readonly #owned: boolean;
  readonly #underWay = new Set<Promise<unknown>>();
  #client: Client;
  #lastError: Error | undefined;
  #closing: Promise<void> | undefined;

  constructor(options: RedisOptions) {
    checkOptions(options ?? {});
    this.prefix = options.prefix ?? "nonoka:";
    this.#timeoutMs = options.timeoutMs ?? 5000;
    this.#owned = !options.client;
    this.#name = options.client ? "Redis" : `Redis at ${new URL(options.url).host}`;
    this.#client = this.#watch(options.client ?? createClient(options.url, this.#timeoutMs));
    const settings = this.#client.options;
    this.#password = ("password" in settings && settings.password) || undefined;
  }

  get closing(): boolean {
    return this.#closing !== undefined;
  }

  /** Runs an operation of one or more commands, which `close` waits for. */
  async operation<T>(work: () => Promise<T>): Promise<T> {
    if (this.closing) throw new NonokaError("store_unavailable", `This connection to ${this.#name} has been closed.`);
    return this.#track(work());
  }

  /** For tidying that nobody waits for, and that is safe to lose. */
  inBackground(work: Promise<unknown>): void {
    this.#track(work).catch(() => {});
  }

  run<Reply>({ lua, sha }: Script, keys: string[], args: (string | number)[] = []): Promise<Reply> {
    const all = [...keys, ...args.map(String)];
    return this.send(async (client) => {
      try {
        return (await client.evalsha(sha, keys.length, all)) as Reply;
      } catch (error) {
        // Redis forgets its scripts when it restarts.
        if (!messageOf(error).startsWith("NOSCRIPT")) throw error;
        return (await client.eval(lua, keys.length, all)) as Reply;
      }
    });
  }

  async send<T>(command: (client: Client) => Promise<T>): Promise<T> {
    const deadline = performance.now() + this.#timeoutMs;
    const client = this.#client;
    let timer: NodeJS.Timeout | undefined;
    try {
      while (!this.#isReady(client, deadline)) await sleep(10);
      return await new Promise((resolve, reject) => {
        timer = setTimeout(() => reject(new Error(`no reply in ${this.#timeoutMs} ms`)), this.#timeoutMs);
        command(client).then(resolve, reject);
      });
    } catch (error) {
      if (messageOf(error).startsWith("MOVED")) this.joinCluster();
      if (client !== this.#client) return this.send(command);
      throw storeError(this.#name, error, this.#password);
    } finally {
      clearTimeout(timer);
    }
  }

  /** For a url that turns out to be one node of a cluster. */
  joinCluster(): void {
    const node = this.#client;
    if (!this.#owned || "nodes" in node) return;
    this.#client = this.#watch(createClusterClient(node));
    node.disconnect();
  }

  close(): Promise<void> {
    this.#closing ??= (async () => {
      while (this.#underWay.size > 0) await Promise.allSettled(this.#underWay);
      if (this.#owned) this.#client.disconnect();
      else this.#client.off("error", this.#onError).off("connect", this.#onConnect);
    })();
    return this.#closing;
  }

  /** False while it is worth waiting for the client to connect. */
  #isReady(client: Client, deadline: number): boolean {
    // A refused login or database will not mend itself, and after the second the driver would go on in database 0.
    if (this.#owned && this.#lastError?.name === "ReplyError") throw this.#lastError;
    if (client.status === "ready") return true;
    if (client.status === "end") throw new Error("the client has been closed");
    if (client.status === "wait") client.connect().catch(() => {});
    if (performance.now() < deadline) return false;
    throw this.#lastError ?? new Error(`no connection in ${this.#timeoutMs} ms`);
  }

  #watch(client: Client): Client {
    client.on("error", this.#onError);
    client.on("connect", this.#onConnect);
    return client;
  }

  readonly #onError = (error: Error): void => {
    // The commands that a refusal cuts short raise errors too, which say less.
    if (this.#lastError?.name !== "ReplyError" || "syscall" in error) this.#lastError = error;
  };

  readonly #onConnect = (): void => {
    this.#lastError = undefined;
  };

  async #track<T>(work: Promise<T>): Promise<T> {
    this.#underWay.add(work);
    try {
      return await work;
    } finally {
      this.#underWay.delete(work);
    }
  }
}
