import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";

export interface Death {
  pid: number | undefined;
  signal: NodeJS.Signals | null;
}

/** Keeps a number of worker processes alive, by replacing each one that is killed. */
export class Fleet {
  readonly deaths: Death[] = [];
  readonly #settings: string;
  readonly #alive = new Set<ChildProcess>();
  readonly #ready = new Set<ChildProcess>();
  #isStopped = false;

  constructor(size: number, settings: object) {
    this.#settings = JSON.stringify(settings);
    for (let count = 0; count < size; count++) this.#spawn();
  }

  /** Those that are at work, the oldest first. */
  get ready(): ChildProcess[] {
    return [...this.#ready];
  }

  async kill(child: ChildProcess): Promise<void> {
    if (child.kill("SIGKILL")) await once(child, "exit");
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await Promise.all([...this.#alive].map((child) => this.kill(child)));
  }

  #spawn(): void {
    const args = [join(import.meta.dirname, "worker.mjs"), this.#settings];
    const child = spawn(process.execPath, args, { env: {}, stdio: ["pipe", "pipe", "inherit"] });
    this.#alive.add(child);
    child.stdout.once("data", () => this.#alive.has(child) && this.#ready.add(child));
    child.once("exit", (_, signal) => {
      this.#alive.delete(child);
      this.#ready.delete(child);
      if (this.#isStopped) return;
      this.deaths.push({ pid: child.pid, signal });
      // One that has crashed by itself would only do so again.
      if (signal === "SIGKILL") this.#spawn();
    });
  }
}
