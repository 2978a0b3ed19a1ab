import { setTimeout as sleep } from "node:timers/promises";
import { NonokaError } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import { type Client, createClient, createClusterClient } from "./clients.js";
import { ClusterFound, DurabilityGuard } from "./durability-guard.js";
import { storeError } from "./errors.js";
import { checkOptions, type RedisOptions } from "./options.js";
import { Replicas } from "./replicas.js";
import { type Lua, NOTHING, type Script } from "./script.js";

export type Args = readonly (string | number | Buffer)[];

/** Gives every command a deadline and every failure a code, whoever owns the client and however it is set up. */
export class Connection {
  readonly prefix: string;
  /** Names the server in messages, without its credentials. */
  readonly #name: string;
  readonly #password: string | undefined;
  readonly #timeoutMs: number;
  readonly #owned: boolean;
  readonly #underWay = new Set<Promise<unknown>>();
  readonly #guard: DurabilityGuard | undefined;
  readonly #replicas: Replicas;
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
    this.#guard = options.assumeDurable ? undefined : new DurabilityGuard(this.#owned, this.#timeoutMs);
    this.#replicas = new Replicas(this.#timeoutMs, options.assumeDurable === true);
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

  async run<Reply>(
    { lua, sha }: Lua,
    keys: string[],
    args: Args = [],
    replyAs: "text" | "bytes" = "text",
  ): Promise<Reply> {
    const all = [...keys, ...args];
    const [key = ""] = keys;
    await this.#requireDurable(key);
    const reply = await this.send(async (client) => {
      const call = (command: "eval" | "evalsha", script: string): Promise<unknown> =>
        // The driver has a Buffer variant of every command, but declares none for these two.
        client[(replyAs === "bytes" ? `${command}Buffer` : command) as "eval"](script, keys.length, all as string[]);
      try {
        return (await call("evalsha", sha)) as Reply;
      } catch (error) {
        // Redis forgets its scripts when it restarts.
        if (!messageOf(error).startsWith("NOSCRIPT")) throw error;
        return (await call("eval", lua)) as Reply;
      }
    });
    // The driver may have reconnected and sent the command again, to a server with other settings.
    await this.#requireDurable(key);
    return reply;
  }

  /**
   * As `run`, and then waits until a replica, if there is one, has all that the primary had. It does not wait after a
   * reply for which `matters` is false.
   */
  async runSynced<Reply>(
    script: Script,
    keys: string[],
    args: Args = [],
    matters: (reply: Reply) => boolean = () => true,
  ): Promise<Reply> {
    const [reply, info] = await this.run<[Reply, string]>(script.withReplicationInfo, keys, args);
    const history = this.#replicas.historyToAwait(info);
    if (history === undefined || !matters(reply)) return reply;
    await this.#replicas.acknowledge(this.#client, history, keys[0] ?? "").catch((error) => {
      throw storeError(this.#name, error, this.#password);
    });
    return reply;
  }

  /**
   * Call it between two writes to different hash slots, if a failover must not keep the second and lose the first.
   * One server replicates in order, so there it costs nothing.
   */
  async orderAfter(key: string): Promise<void> {
    if ("nodes" in this.#client) await this.runSynced(NOTHING, [key]);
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
      if (error instanceof ClusterFound || messageOf(error).startsWith("MOVED")) this.joinCluster();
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
      this.#replicas.close();
      if (this.#owned) this.#client.disconnect();
      else this.#client.off("error", this.#onError).off("connect", this.#onConnect);
    })();
    return this.#closing;
  }

  async #requireDurable(key: string): Promise<void> {
    const guard = this.#guard;
    if (guard && !guard.hasPassed(this.#client)) await this.send((client) => guard.check(client, key));
  }

  /** False while it is worth waiting for the client to connect. */
  #isReady(client: Client, deadline: number): boolean {
    // A refused login or database number will not mend itself. After a refused number the driver would use database 0.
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
