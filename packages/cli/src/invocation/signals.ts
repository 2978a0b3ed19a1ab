import { NonokaError } from "@nonoka/core";

/** `cancel` is Ctrl-C. `drain` is SIGTERM, or a terminal that has closed. */
export type Stop = "cancel" | "drain";

/** Hands each signal to the innermost work that has asked for signals. With none, the command ends at once. */
export class Signals {
  /** Rejects at the first signal that nothing handles. */
  readonly unhandled: Promise<never>;
  /** Once true, no further run may start. */
  draining = false;
  #handler: (stop: Stop) => void = () => {};

  constructor() {
    this.unhandled = new Promise((_, reject) => {
      this.#handler = (stop) =>
        reject(
          stop === "cancel" ? new NonokaError("cancelled", "Cancelled.") : new NonokaError("terminated", "Terminated."),
        );
    });
    this.unhandled.catch(() => {});
    process.on("SIGINT", () => this.send("cancel"));
    for (const signal of ["SIGTERM", "SIGHUP"]) process.on(signal, () => this.send("drain"));
  }

  send(stop: Stop): void {
    if (stop === "drain") this.draining = true;
    this.#handler(stop);
  }

  async handling<T>(handler: (stop: Stop) => void, work: () => Promise<T>): Promise<T> {
    const outer = this.#handler;
    this.#handler = handler;
    try {
      return await work();
    } finally {
      this.#handler = outer;
    }
  }
}
