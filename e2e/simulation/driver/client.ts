import type { Agent, Workflow } from "@nonoka/core";
import { Runner, type RunResult } from "@nonoka/runtime";
import type { Operation, Reply } from "../events.js";
import { buildPlan } from "../program/build.js";
import { NAME_THE_SESSION, scriptedProvider } from "../program/model.js";
import { announce } from "../world/announce.js";
import { Process } from "../world/process.js";
import { connect, LEASE_MS, WRITE_RETRY_MS } from "../world/store.js";
import { shown } from "./pending.js";
import type { Code, Session, Stage } from "./stage.js";

/** In virtual time, and far longer than any generated run needs. */
const HUNG_AFTER_MS = 3_600_000;

/** A process with a Runner, which is called as a client would call it. Each call and its reply are recorded. */
export class Client {
  readonly process: Process;
  readonly #stage: Stage;
  readonly #code: Code;
  readonly #runner: Runner;

  constructor(stage: Stage, exposure = 1) {
    const { program } = stage.code;
    this.#stage = stage;
    this.#code = stage.code;
    this.process = new Process(stage.world, exposure);
    this.#runner = new Runner({
      checkpoint: connect(this.process),
      providers: [scriptedProvider(this.process, program)],
      middleware: NAME_THE_SESSION,
      onPending: program.announces ? ({ id }, run) => announce(this.process, run.sessionId, id) : undefined,
      leaseMs: LEASE_MS,
      graceMs: 800,
      writeRetryMs: WRITE_RETRY_MS,
    });
  }

  /** Sends a request or a resume. */
  run(operation: Operation): Promise<Reply> {
    return this.#perform(operation, async () => this.#replyOf(await this.#start(operation)));
  }

  /** Has a worker go on with all that is interrupted or due, until nothing is. */
  work(): Promise<Reply> {
    const { process } = this;
    function report({ sessionId: session = "", error }: { sessionId?: string; error?: string }): void {
      if (!process.isDead)
        process.world.record({ type: "reported", process: process.number, session, message: String(error) });
    }
    return this.call({ method: "work", session: "", run: undefined }, async (runner) => {
      const agents = [...this.#code.roots.values()];
      // A new one each time, since a worker holds its setbacks against a session in real time.
      const worker = runner.work({ agents, everyMs: false, deps: () => process, logger: { error: report } });
      await worker.idle();
      await worker.close();
      return "idle";
    });
  }

  /** Calls a method that does not run anything. */
  call(operation: Operation, method: (runner: Runner) => Promise<unknown>): Promise<Reply> {
    return this.#perform(operation, async () => ({ status: "returned", value: await method(this.#runner) }));
  }

  #start({ session, request, decisions }: Operation): Promise<RunResult<unknown>> {
    const deps = this.process;
    const { root } = this.#stage.sessions.find(({ id }) => id === session) as Session;
    const agent = this.#code.roots.get(root) as Agent<Process>;
    if (!request) return this.#runner.resume(agent, session, { deps, decisions });
    const options = { deps, sessionId: session, requestId: request.id, supersede: request.supersede };
    if (request.kind === "workflow")
      return this.#runner.runWorkflow(agent as Workflow<unknown, unknown, Process>, { ref: request.id }, options);
    const task = `${request.job} for ${request.id}`;
    const job = this.#code.program.jobs.find(({ name }) => name === request.job);
    if (!job || !("steps" in job)) return this.#runner.runReact(agent, task, options);
    deps.world.tally.count("program", "plan");
    return this.#runner.runPlan(agent, buildPlan(job, task, agent), options);
  }

  #replyOf(result: RunResult<unknown>): Reply {
    switch (result.status) {
      case "completed":
        return { status: "completed", data: result.data };
      case "paused":
        return {
          status: "paused",
          pending: result.pending.map((call) => shown(this.process.world, result.sessionId, call)),
        };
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
    process.hasWorked = false;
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
