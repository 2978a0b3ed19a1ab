import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import crossSpawn from "cross-spawn";
import type { StdioServerConfig } from "../config/server-config.js";
import { getDefaultEnvironment } from "../sdk.js";
import { waitAtMost } from "./deadline.js";

const GRACE_MS = 2000;
const POLL_MS = 20;
const WINDOWS = process.platform === "win32";

/**
 * Ends a process group once its own stdin closes, which the kernel does however this process dies. So Ctrl-C and
 * kill -9 leave no server behind, and we install no signal handler in the host program.
 */
const WATCHDOG = 'read -r _; kill -s TERM -- "-$1" && sleep 1 && kill -s KILL -- "-$1"';

/** A server's process and all that it starts, such as the real server behind `npx`. */
export class ProcessGroup {
  readonly leader: ChildProcessWithoutNullStreams;
  readonly #watchdog: ChildProcess | undefined;
  readonly #pipesClosed: Promise<unknown>;

  constructor({ command, args = [], env, cwd }: StdioServerConfig) {
    const defaults = getDefaultEnvironment();
    const options = { env: { ...defaults, ...env }, cwd, detached: !WINDOWS, windowsHide: true };
    // With no `stdio` option, all three streams are pipes.
    this.leader = crossSpawn(command, args, options) as ChildProcessWithoutNullStreams;
    this.#pipesClosed = new Promise((resolve) => this.leader.once("close", resolve));
    if (WINDOWS || this.leader.pid === undefined) return;

    const script = ["-c", WATCHDOG, "nonoka-mcp-watchdog", String(this.leader.pid)];
    this.#watchdog = spawn("/bin/sh", script, { env: defaults, detached: true, stdio: ["pipe", "ignore", "ignore"] });
    // An image with no shell does without: its processes end with the container.
    this.#watchdog.on("error", () => {});
  }

  /** Closes stdin, then sends SIGTERM, then SIGKILL, for as long as anything is left. */
  async stop(): Promise<void> {
    this.leader.stdin.end();
    await waitAtMost(GRACE_MS, this.#pipesClosed);
    for (const signal of ["SIGTERM", "SIGKILL"] as const) {
      if (!this.#signal(signal)) break;
      for (let waited = 0; waited < GRACE_MS && this.#signal(0); waited += POLL_MS) await sleep(POLL_MS);
    }
    // A process that left the group may still hold the pipes, which would keep this one from exiting.
    for (const pipe of this.leader.stdio) pipe?.destroy();
    this.#watchdog?.kill("SIGKILL");
  }

  /** False once no process is left to receive it. */
  #signal(signal: NodeJS.Signals | 0): boolean {
    const { pid, exitCode } = this.leader;
    if (pid === undefined) return false;
    if (WINDOWS) {
      if (signal && exitCode === null) crossSpawn.sync("taskkill", ["/pid", String(pid), "/t", "/f"]);
      return exitCode === null;
    }
    try {
      return process.kill(-pid, signal);
    } catch {
      return false;
    }
  }
}
