import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { freePort } from "./free-port.js";

const installed = spawnSync("redis-server", ["--version"]).status === 0;

/** Whether to run the tests that need Redis. In CI they always run, so that a missing server fails them. */
export const hasRedis = installed || process.env.CI === "true";
if (!hasRedis) console.warn("redis-server is not on PATH, so the tests that need it are skipped.");

export interface RedisServer {
  url: string;
  port: number;
  /** Sends one command on a connection of its own. */
  command(name: string, ...args: (string | number)[]): Promise<unknown>;
  /** SIGKILL. The folder stays. */
  kill(): Promise<void>;
  /** Kills the server if it is running, then starts it on the same port and folder. */
  restart(): Promise<void>;
  /** Such as SIGSTOP and SIGCONT. */
  signal(signal: NodeJS.Signals): void;
  /** Kills the server and removes its folder. */
  stop(): Promise<void>;
}

export interface RedisServerOptions {
  /** Keeps an append-only file, synced at every write, as the store requires. True by default. */
  aof?: boolean;
  password?: string;
  /** More arguments for redis-server. */
  args?: string[];
}

/** Starts a redis-server of its own on a free loopback port. */
export async function startRedis({ aof = true, password, args = [] }: RedisServerOptions = {}): Promise<RedisServer> {
  const port = await freePort();
  const folder = mkdtempSync(join(tmpdir(), "nonoka-redis-"));
  const url = `redis://${password ? `:${encodeURIComponent(password)}@` : ""}127.0.0.1:${port}`;
  const settings = ["--port", String(port), "--bind", "127.0.0.1", "--dir", folder, "--save", ""];
  if (aof) settings.push("--appendonly", "yes", "--appendfsync", "always");
  if (password) settings.push("--requirepass", password);
  settings.push("--repl-diskless-sync-delay", "0", ...args);

  let child: ChildProcess | undefined;
  const killNow = () => child?.kill("SIGKILL");
  process.once("exit", killNow);

  const server: RedisServer = {
    url,
    port,
    async command(name, ...commandArgs) {
      const client = new Redis(url, { retryStrategy: null, disconnectTimeout: 0 });
      return client.call(name, ...commandArgs).finally(() => client.disconnect());
    },
    async kill() {
      if (child && child.exitCode === null && child.signalCode === null && killNow()) await once(child, "exit");
    },
    async restart() {
      await server.kill();
      child = spawn("redis-server", settings, { stdio: ["ignore", "pipe", "inherit"] });
      await ready(child);
    },
    signal: (signal) => void child?.kill(signal),
    async stop() {
      await server.kill();
      process.off("exit", killNow);
      // A child that Redis forked to save may still be writing.
      await rm(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  await server.restart();
  return server;
}

/** Starts a replica, and waits until it acknowledges the primary's writes. */
export async function startReplica(primary: RedisServer): Promise<RedisServer> {
  const own = /^(\w+) \S+@(\d+)\S* myself/m.exec(String(await primary.command("CLUSTER", "NODES").catch(String)));
  const args = own
    ? ["--cluster-enabled", "yes", "--cluster-port", String(await freePort())]
    : ["--replicaof", "127.0.0.1", String(primary.port)];
  const replica = await startRedis({ args });
  if (own) {
    const [, id = "", busPort = ""] = own;
    await replica.command("CLUSTER", "MEET", "127.0.0.1", primary.port, busPort);
    while (!(await replica.command("CLUSTER", "REPLICATE", id).catch(() => false))) await sleep(50);
  }
  while (!String(await primary.command("INFO", "replication")).includes("state=online")) await sleep(50);
  while (!String(await replica.command("INFO", "replication")).includes("master_link_status:up")) await sleep(50);
  return replica;
}

/** Starts three primaries that share the hash slots, and waits until they agree. */
export async function startCluster(options: RedisServerOptions = {}) {
  const nodes: RedisServer[] = [];
  let firstBusPort = 0;
  for (const slots of [
    [0, 5460],
    [5461, 10922],
    [10923, 16383],
  ]) {
    const busPort = await freePort();
    const args = ["--cluster-enabled", "yes", "--cluster-port", String(busPort), ...(options.args ?? [])];
    const node = await startRedis({ ...options, args });
    await node.command("CLUSTER", "ADDSLOTSRANGE", ...slots);
    if (nodes[0]) await node.command("CLUSTER", "MEET", "127.0.0.1", nodes[0].port, firstBusPort);
    else firstBusPort = busPort;
    nodes.push(node);
  }
  for (const node of nodes) {
    while (!String(await node.command("CLUSTER", "INFO")).includes("cluster_state:ok")) await sleep(50);
  }
  return {
    nodes,
    url: (nodes[0] as RedisServer).url,
    stop: async () => void (await Promise.all(nodes.map((node) => node.stop()))),
  };
}

function ready(child: ChildProcess): Promise<void> {
  return new Promise((resolve, reject) => {
    let log = "";
    child.stdout?.on("data", (chunk) => {
      log += chunk;
      if (log.includes("Ready to accept connections")) resolve();
    });
    child.once("error", reject).once("exit", () => reject(new Error(`redis-server did not start:\n${log}`)));
  });
}
