import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const PROGRAM = fileURLToPath(new URL("worker.mjs", import.meta.url));

/** What every process of a run shares. */
export interface Site {
  /** The server that holds both the store and the queue. */
  url: string;
  /** The file that takes effects and acknowledged records. */
  ledger: string;
  /** Effects go to a table instead, through transactional tools. */
  transactional: boolean;
  assumeDurable: boolean;
}

/** Keeps one worker process alive, as a supervisor would. */
export class Supervised {
  #child: ChildProcess;
  #isReady = false;
  #isStopped = false;
  readonly #args: string[];

  constructor(site: Site) {
    this.#args = [PROGRAM, JSON.stringify(site)];
    this.#child = this.#spawn();
  }

  get isReady(): boolean {
    return this.#isReady;
  }

  /** Resolves when it next starts a tool, so that a fault hits work under way, or else after `timeoutMs`. */
  async nextTool(timeoutMs: number): Promise<void> {
    const { stdout } = this.#child;
    if (stdout) await once(stdout, "data", { signal: AbortSignal.timeout(timeoutMs) }).catch(() => {});
  }

  kill(): void {
    this.#isReady = false;
    this.#child.kill("SIGKILL");
  }

  async freeze(ms: number): Promise<void> {
    const child = this.#child;
    this.#isReady = false;
    child.kill("SIGSTOP");
    await sleep(ms);
    if (child === this.#child) this.#isReady = child.kill("SIGCONT");
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    if (this.#child.kill("SIGKILL")) await once(this.#child, "exit");
  }

  #spawn(): ChildProcess {
    const child = spawn(process.execPath, this.#args, { stdio: ["pipe", "pipe", "ignore"] });
    child.stdout.on("data", (text) => {
      if (String(text).includes("ready")) this.#isReady = true;
    });
    return child.once("exit", () => {
      this.#isReady = false;
      if (!this.#isStopped) this.#child = this.#spawn();
    });
  }
}
