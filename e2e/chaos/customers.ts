import { setTimeout as sleep } from "node:timers/promises";
import { NonokaError } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import { Runner } from "@nonoka/runtime";
import { createServer, type NonokaServer } from "@nonoka/server";
import { type RunQueue, runQueue } from "@nonoka/worker-bullmq";
import type { Step } from "./check.js";
import type { Site } from "./fleet.js";
import { shopModel, shopOf } from "./shop.mjs";

export interface Order {
  id: string;
  steps: Step[];
  /** Through the HTTP API, or else straight to the queue. */
  viaServer: boolean;
  /** To the workflow, which sleeps after each step, or else to the agent. */
  asWorkflow: boolean;
}

/** Starts sessions and answers approvals. It sends every request twice, and again whenever it is told to. */
export class Customers {
  readonly runner: Runner;
  readonly queue: RunQueue;
  /** The errors of the requests that were turned down for good. */
  readonly refusals: string[] = [];
  readonly #server: NonokaServer;
  readonly #deadline: AbortSignal;
  readonly #orders = new Map<string, Order>();
  /** The length at which each paused session was last looked at. */
  readonly #seen = new Map<string, number>();

  constructor(site: Site, deadline: AbortSignal) {
    const { checkpoint, agents, workflows } = shopOf(site);
    this.runner = new Runner({ providers: [shopModel], checkpoint, leaseMs: 2000 });
    this.queue = runQueue({ url: site.url });
    const { runner, queue } = this;
    const quiet = { error: (): void => {} };
    this.#server = createServer({
      runner,
      queue,
      agents,
      workflows,
      logger: quiet,
      limits: { requestsPerMinute: 1e6 },
    });
    this.#deadline = deadline;
  }

  place(order: Order): Promise<void> {
    const { id: sessionId, steps, viaServer, asWorkflow } = order;
    this.#orders.set(sessionId, order);
    if (asWorkflow)
      return this.#twice(() =>
        viaServer
          ? this.#post("/workflows/fulfil/runs", { sessionId, input: steps }, sessionId)
          : this.queue.startWorkflow("fulfil", steps, { sessionId }),
      );
    const request = { sessionId, prompt: JSON.stringify(steps) };
    return this.#twice(() =>
      viaServer
        ? this.#post("/agents/shop/runs", request, sessionId)
        : this.queue.start("shop", { ...request, requestId: sessionId }),
    );
  }

  /** Returns how many pauses were new. */
  async answerApprovals(): Promise<number> {
    const { sessions } = await this.patiently(() => this.runner.listSessions({ status: "paused", limit: 1000 }));
    const fresh = sessions.filter(({ id, length }) => this.#seen.get(id) !== length);
    await Promise.all(
      fresh.map(async ({ id }) => {
        const session = await this.patiently(() => this.runner.getSession(id, { messages: false }));
        const order = this.#orders.get(id);
        if (!session || !order) return;
        this.#seen.set(id, session.length);
        for (const call of session.pending.filter(({ kind }) => kind === "approval")) {
          const { approved } = order.steps[(call.args as { step: number }).step] as Step;
          const decisions = { [call.id]: { type: approved ? "approve" : "reject" } } as const;
          await this.#twice(() =>
            order.viaServer
              ? this.#post(`/sessions/${id}/resume`, { decisions }, call.id)
              : this.queue.resume(session.agent, id, { decisions }),
          );
        }
      }),
    );
    return fresh.length;
  }

  /** Tries again through an outage, and for as long as the session is busy. */
  async patiently<T>(request: () => Promise<T>): Promise<T> {
    while (true) {
      try {
        return await request();
      } catch (error) {
        if (!(error instanceof NonokaError && /_unavailable|session_busy|lease_lost/.test(error.code))) throw error;
        await sleep(200, undefined, { signal: this.#deadline });
      }
    }
  }

  async close(): Promise<void> {
    this.#server.close();
    await Promise.all([this.runner.close(), this.queue.close()]);
  }

  async #twice(request: () => Promise<unknown>): Promise<void> {
    await Promise.all([1, 2].map(() => this.patiently(request).catch((error) => this.refusals.push(messageOf(error)))));
  }

  async #post(path: string, body: object, key: string): Promise<void> {
    const headers = { authorization: `Bearer ${this.#server.token}`, "idempotency-key": key };
    const response = await this.#server.app.request(path, { method: "POST", headers, body: JSON.stringify(body) });
    const { error } = (await response.json()) as { error?: { code: string; message: string } };
    if (error) throw new NonokaError(error.code, error.message);
  }
}
