import type { Agent } from "@nonoka/core";
import { Runner, type RunResult } from "@nonoka/runtime";
import type { Operation, Reply } from "../events.js";
import { buildPlan } from "../program/build.js";
import { scriptedProvider } from "../program/model.js";
import { Process } from "../world/process.js";
import { connect, LEASE_MS, WRITE_RETRY_MS } from "../world/store.js";
import type { Stage } from "./stage.js";

/** In virtual time, and far longer than any generated run needs. */
const HUNG_AFTER_MS = 3_600_000;

/** A new process with a Runner, which is called as a client would call it. Each call and its reply are recorded. */
export class Client {
  readonly process: Process;
  readonly #stage: Stage;
  readonly #agent: Agent<Process>;
  readonly #runner: Runner;

  constructor(stage: Stage, session: string, { isObserver = false } = {}) {
    this.#stage = stage;
    this.#agent = stage.agent;
    this.process = new Process(stage.world, session, isObserver);
    this.#runner = new Runner({
      checkpoint: connect(this.process),
      providers: [scriptedProvider(this.process, stage.program)],
      leaseMs: LEASE_MS,
      graceMs: 800,
      writeRetryMs: WRITE_RETRY_MS,
    });
  }

  /** Sends a request or a resume. */
  run(operation: Operation): Promise<Reply> {
    return this.#perform(operation, async () => this.#replyOf(await this.#start(operation)));
  }

  /** Calls a method that does not run anything. */
  call(operation: Operation, method: (runner: Runner) => Promise<unknown>): Promise<Reply> {
    return this.#perform(operation, async () => ({ status: "returned", value: await method(this.#runner) }));
  }

  #start({ session, request, decisions }: Operation): Promise<RunResult<unknown>> {
    const deps = this.process;
    if (!request) return this.#runner.resume(this.#agent, session, { deps, decisions });
    const options = { deps, sessionId: session, requestId: request.id, supersede: request.supersede };
    const task = `${request.job} for ${request.id}`;
    const job = this.#stage.program.jobs.find(({ name }) => name === request.job);
    if (!job || !("steps" in job)) return this.#runner.runReact(this.#agent, task, options);
    deps.world.tally.count("program", "plan");
    return this.#runner.runPlan(this.#agent, buildPlan(job, task, this.#agent), options);
  }

  #replyOf(result: RunResult<unknown>): Reply {
    switch (result.status) {
      case "completed":
        return { status: "completed", data: result.data };
      case "paused":
        return { status: "paused", pending: result.pending };
      case "failed":
        return { status: "failed", ...result.termination, isFinal: Boolean(result.final) };
      default:
        return { status: result.status };
    }
  }

  async #perform(operation: Operation, work: () => Promise<Reply>): Promise<Reply> {
    const { process } = this;
    const { world } = process;
    const { clock } = world;
    if (process.isDead) return { status: "crashed" };
    world.record({ type: "sent", process: process.number, operation });
    const { promise, resolve } = deferred();
    const watchdog = clock.schedule(HUNG_AFTER_MS, () => resolve({ status: "hung" }), undefined);
    process.onDeath.push(() => resolve({ status: "crashed" }));
    // Through the clock, so that the timers that it sets belong to this process.
    clock.schedule(0, () => work().then(resolve, (error) => resolve(thrown(error))), process);
    const reply = await promise;
    clock.cancel(watchdog);
    world.record({ type: "replied", process: process.number, operation, reply });
    for (const kind of kindsOf(reply)) world.tally.count("outcome", kind);
    return reply;
  }
}

function deferred(): { promise: Promise<Reply>; resolve: (reply: Reply) => void } {
  let resolve: (reply: Reply) => void = () => {};
  const promise = new Promise<Reply>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

function thrown(error: Error & { code?: string }): Reply {
  return { status: "threw", code: error.code, message: error.code ? error.message : String(error.stack) };
}

function kindsOf(reply: Reply): string[] {
  switch (reply.status) {
    case "paused":
      return reply.pending.map(({ kind }) => `paused: ${kind}`);
    case "failed":
      return [`failed: ${reply.reason}`, ...(reply.isFinal ? ["failed for good"] : [])];
    case "threw":
      return [`threw ${reply.code}`];
    case "returned":
      return [];
    default:
      return [reply.status];
  }
}
