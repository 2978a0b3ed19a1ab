import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { type Clock, NonokaError } from "@nonoka/core";
import type { Runner } from "@nonoka/runtime";
import type { Books, Payment } from "../books.js";
import { sessionOf } from "../invoice.js";
import { TIMEZONE } from "../mornings.js";
import { webhookServer } from "../webhook.js";
import { openOffice } from "./office.js";
import { RELEASES, type Release } from "./releases/index.js";
import { say } from "./story.js";
import { WorkerProcess } from "./worker-process.js";

/** Plays all that is outside the workflows: the clock, the bank, the manager and whoever deploys. */
export class Company implements Clock {
  readonly runner: Runner;
  readonly books: Books;
  readonly #folder: string;
  readonly #webhook: Server;
  #now: number;
  #release: Release = "first";
  #worker: WorkerProcess | undefined;

  constructor(folder: string, time: string) {
    this.#folder = folder;
    this.#now = Date.parse(time);
    ({ runner: this.runner, books: this.books } = openOffice(folder, this));
    this.#webhook = webhookServer(this.runner, this.books);
  }

  now(): number {
    return this.#now;
  }

  async open(): Promise<void> {
    await once(this.#webhook.listen(0, "127.0.0.1"), "listening");
    await this.startWorker();
  }

  async startWorker(): Promise<void> {
    say(this, "worker", `starts, with the ${this.#release} release`);
    this.#worker = new WorkerProcess(this.#folder, this.#release, this.#now);
    await this.#worker.work({ now: this.#now });
  }

  /** Moves the clock, and lets the worker do what has come due. */
  async at(time: string, { dieInTool = false } = {}): Promise<void> {
    const yesterday = this.#day;
    this.#now = Date.parse(time);
    if (this.#day !== yesterday) console.log(`\n${this.#day}`);
    await this.#worker?.work({ now: this.#now, dieInTool });
    if (!dieInTool) return;
    this.#worker = undefined;
    say(this, "worker", "is killed with SIGKILL, before it can record that");
  }

  async pay(payment: Payment): Promise<void> {
    const { port } = this.#webhook.address() as AddressInfo;
    const response = await fetch(`http://127.0.0.1:${port}`, { method: "POST", body: JSON.stringify(payment) });
    say(this, "bank", `webhook ${payment.id} for invoice ${payment.invoiceId}: ${await response.text()}`);
    await this.#worker?.work({ now: this.#now });
  }

  async approve(invoiceId: number): Promise<void> {
    const sessionId = sessionOf(invoiceId);
    const [call] = (await this.runner.getSession(sessionId))?.pending ?? [];
    if (call?.kind !== "approval") throw new Error(`${sessionId} has nothing to approve.`);
    say(this, "manager", `approves ${call.tool} for invoice ${invoiceId}`);
    const decisions = { [call.id]: { type: "approve" } } as const;
    await this.runner.resume(RELEASES[this.#release], sessionId, { decisions, decidedBy: "manager", deps: this.books });
  }

  /** Replaces the worker, unless the release would break a run. Says whether it has. */
  async deploy(release: Release): Promise<boolean> {
    const chase = RELEASES[release];
    // One page is enough here. In production, use `nonoka check --waiting`.
    const { sessions } = await this.runner.listSessions({ agent: chase.name, limit: 1000 });
    const broken: string[] = [];
    for (const { id } of sessions) {
      await this.runner.checkResume(chase, id, { deps: this.books }).catch((error) => {
        if (!(error instanceof NonokaError && error.code === "code_changed")) throw error;
        broken.push(error.message);
      });
    }
    say(this, "deploy", `checkResume: the ${release} release would break ${broken.length} runs`);
    if (broken[0]) {
      say(this, "deploy", `refused. ${broken[0]}`);
      return false;
    }
    await this.#worker?.stop();
    this.#release = release;
    await this.startWorker();
    return true;
  }

  async close(): Promise<void> {
    this.#webhook.close();
    await this.#worker?.stop();
    await this.runner.close();
    this.books.db.close();
  }

  get #day(): string {
    return new Date(this.#now).toLocaleDateString("en-GB", { timeZone: TIMEZONE, dateStyle: "full" });
  }
}
