import { type ChildProcess, execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  chownSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import pg from "pg";
import { freePort } from "../../store-redis/test/free-port.js";

const DEBIAN = "/usr/lib/postgresql";
const folders = [
  ...(process.env.PATH ?? "").split(delimiter),
  "/usr/sbin",
  ...(existsSync(DEBIAN) ? readdirSync(DEBIAN).sort().reverse() : []).map((version) => join(DEBIAN, version, "bin")),
];
const find = (program: string) => folders.find((folder) => existsSync(join(folder, program)));
const initdb = find("initdb");
// Postgres's other programs are beside the real initdb, and may not be on PATH themselves.
const bin = initdb && dirname(realpathSync(join(initdb, "initdb")));

/** Whether to run the tests that need each. In CI they always run, so that a missing program fails them. */
export const hasPostgres = bin !== undefined || process.env.CI === "true";
export const hasPgBouncer = hasPostgres && (find("pgbouncer") !== undefined || process.env.CI === "true");
if (!hasPostgres) console.warn("Postgres's initdb was not found, so the tests that need it are skipped.");
else if (!hasPgBouncer) console.warn("pgbouncer was not found, so the tests that need it are skipped.");

/** Postgres and PgBouncer refuse to run as root, so root starts them as "nobody". */
const idOf = (flag: string) => Number(spawnSync("id", [flag, "nobody"], { encoding: "utf8" }).stdout);
export const USER = process.getuid?.() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : undefined;

export interface PostgresServer {
  /** For the superuser "postgres", whose password is "secret". */
  url: string;
  port: number;
  folder: string;
  /** Runs SQL on a connection of its own, and gives the rows. */
  sql(text: string, values?: unknown[]): Promise<pg.QueryResultRow[]>;
  /** SIGKILL to all of its processes. The folder stays. */
  kill(): Promise<void>;
  /** Kills the server if it is running, then starts it on the same port and folder. */
  restart(): Promise<void>;
  /** To all of its processes, such as SIGSTOP and SIGCONT. */
  signal(signal: NodeJS.Signals): void;
  /** Kills the server and removes its folder. */
  stop(): Promise<void>;
}

export interface PostgresServerOptions {
  settings?: Record<string, string | number>;
  /** Makes it a read-only replica of this one. */
  primary?: PostgresServer;
  /** Put before the server's command, which it must end by running as `USER`. */
  wrapper?: (folder: string) => string[];
}

/** Starts a Postgres of its own on a free loopback port. */
export async function startPostgres({
  settings = {},
  primary,
  wrapper,
}: PostgresServerOptions = {}): Promise<PostgresServer> {
  const [port, folder] = [await freePort(), ownFolder("postgres")];
  const data = join(folder, "data");
  const run = (program: string, ...args: string[]) =>
    promisify(execFile)(join(bin ?? "", program), args, { ...USER, cwd: folder });
  writeFileSync(join(folder, "password"), "secret");
  if (primary) await run("pg_basebackup", "-d", primary.url, "-D", data, "-R", "--checkpoint=fast", "--no-sync");
  else
    await run(
      "initdb",
      "-D",
      data,
      "-U",
      "postgres",
      "--pwfile=password",
      "-A",
      "scram-sha-256",
      "-E",
      "UTF8",
      "--no-locale",
      "--no-sync",
    );

  // Shared memory in files goes with the folder, even after SIGKILL.
  const all = {
    port,
    listen_addresses: "127.0.0.1",
    unix_socket_directories: "",
    dynamic_shared_memory_type: "mmap",
    max_connections: 200,
    ...settings,
  };
  const command = [
    join(bin ?? "", "postgres"),
    "-D",
    data,
    ...Object.entries(all).flatMap(([name, value]) => ["-c", `${name}=${value}`]),
  ];
  const url = `postgres://postgres:secret@127.0.0.1:${port}/postgres`;
  let child: ChildProcess | undefined;
  const killNow = () => server.signal("SIGKILL");
  process.once("exit", killNow);

  const server: PostgresServer = {
    url,
    port,
    folder,
    sql: (text, values) => sqlAt(url, text, values),
    signal(signal) {
      if (child?.exitCode !== null || child.signalCode !== null) return;
      // Each backend is in a process group of its own. The parent is stopped first, so that it starts no more.
      child.kill("SIGSTOP");
      const backends =
        spawnSync("ps", ["-o", "pid=", "--ppid", String(child.pid)], { encoding: "utf8" }).stdout.match(/\d+/g) ?? [];
      for (const pid of backends) spawnSync("kill", [`-${signal.slice(3)}`, pid]);
      child.kill(signal);
    },
    async kill() {
      const exited = child?.exitCode === null && child.signalCode === null && once(child, "exit");
      killNow();
      await exited;
    },
    async restart() {
      await server.kill();
      // It refuses to start until the old processes have let go of their shared memory.
      for (let tries = 1, isUp = false; !isUp; tries++) {
        const [program = "", ...args] = [...(wrapper?.(folder) ?? []), ...command];
        child = spawn(program, args, { ...(wrapper ? {} : USER), cwd: folder, stdio: ["ignore", "ignore", "pipe"] });
        isUp = await untilUp(child, url, tries === 50);
      }
    },
    async stop() {
      await server.kill();
      process.off("exit", killNow);
      const segment = readFileSync(join(data, "postmaster.pid"), "utf8").split("\n")[6]?.trim().split(/\s+/)[1];
      if (segment) spawnSync("ipcrm", ["-m", segment]);
      await rm(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  await server.restart();
  return server;
}

/** PgBouncer in transaction mode, with fewer connections to the server than a pool has to it. */
export async function startPgBouncer(server: PostgresServer): Promise<{ url: string; stop(): void }> {
  const [port, folder] = [await freePort(), ownFolder("pgbouncer")];
  writeFileSync(join(folder, "users"), '"postgres" "secret"');
  const settings = {
    listen_addr: "127.0.0.1",
    listen_port: port,
    unix_socket_dir: "",
    auth_type: "scram-sha-256",
    auth_file: "users",
    pool_mode: "transaction",
    default_pool_size: 3,
    server_round_robin: 1,
    max_client_conn: 500,
  };
  const lines = Object.entries(settings).map(([name, value]) => `${name} = ${value}`);
  writeFileSync(
    join(folder, "ini"),
    ["[databases]", `* = host=127.0.0.1 port=${server.port}`, "[pgbouncer]", ...lines, ""].join("\n"),
  );
  const child = spawn(join(find("pgbouncer") ?? "", "pgbouncer"), ["ini"], {
    ...USER,
    cwd: folder,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const url = `postgres://postgres:secret@127.0.0.1:${port}/postgres`;
  function stop(): void {
    child.kill("SIGKILL");
    rmSync(folder, { recursive: true, force: true });
    process.off("exit", stop);
  }
  process.once("exit", stop);
  await untilUp(child, url, true);
  return { url, stop };
}

export async function sqlAt(url: string, text: string, values?: unknown[]): Promise<pg.QueryResultRow[]> {
  const client = new pg.Client(url).on("error", () => {});
  await client.connect();
  return client
    .query(text, values)
    .then(({ rows }) => rows)
    .finally(() => client.end());
}

function ownFolder(name: string): string {
  const folder = mkdtempSync(join(tmpdir(), `nonoka-${name}-`));
  if (USER) chownSync(folder, USER.uid, USER.gid);
  return folder;
}

/** False if the program exits first, or with `mustStart` an error that has its log. */
async function untilUp(child: ChildProcess, url: string, mustStart: boolean): Promise<boolean> {
  let log = "";
  child.stderr?.on("data", (text) => {
    log = (log + text).slice(-2000);
  });
  while (child.exitCode === null && child.signalCode === null) {
    if (await sqlAt(url, "SELECT 1").catch(() => false)) return true;
    await sleep(50);
  }
  if (mustStart) throw new Error(`${child.spawnfile} did not start:\n${log}`);
  return false;
}
