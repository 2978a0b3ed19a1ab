import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import type { Release } from "./releases/index.js";

export type Order = { now: number; dieInTool?: boolean };

/** The demo's handle on a worker, which is a process of its own. */
export class WorkerProcess {
  readonly #child: ChildProcess;
  readonly #exited: Promise<unknown[]>;

  constructor(folder: string, release: Release, now: number) {
    this.#child = fork(new URL("worker.js", import.meta.url), [folder, release, String(now)]);
    this.#exited = once(this.#child, "exit");
  }

  /** Sets its clock, and waits until it has done all that is due or, with `dieInTool`, until it is dead. */
  async work(order: Order): Promise<void> {
    this.#child.send(order);
    const died = await Promise.race([once(this.#child, "message").then(() => false), this.#exited.then(() => true)]);
    if (died && !order.dieInTool) throw new Error("The worker has died.");
    if (!died && order.dieInTool) throw new Error("The worker should have been killed in a tool.");
  }

  async stop(): Promise<void> {
    if (this.#child.connected) this.#child.disconnect();
    await this.#exited;
  }
}
