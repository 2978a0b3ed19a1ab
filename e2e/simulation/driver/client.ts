import type { Agent, Workflow } from "@nonoka/core";
import { Runner, type RunResult, type SendResult } from "@nonoka/runtime";
import type { Note, Operation, Reply, Winner } from "../events.js";
import { buildPlan } from "../program/build.js";
import { NAME_THE_SESSION, scriptedProvider } from "../program/model.js";
import { announce } from "../world/announce.js";
import { Process } from "../world/process.js";
import { connect, LEASE_MS, WRITE_RETRY_MS } from "../world/store.js";
import { shown } from "./pending.js";
import { noteRuns } from "./run-names.js";
import type { Code, Session, Stage } from "./stage.js";

/** In virtual time, and far longer than any generated run needs. */
const HUNG_AFTER_MS = 3_600_000;

/** A process with a Runner, which is called as a client would call it. Each call and its reply are recorded. */
export class Client {
  readonly process: Process;
  readonly #stage: Stage;
  readonly #code: Code;
  readonly #runner: Runner;
  #sent: SendResult<unknown> | undefined;

  constructor(stage: Stage, exposure = 1) {
    const { program } = stage.code;
    this.#stage = stage;
    this.#code = stage.code;
    this.process = new Process(stage.world, exposure);
    this.#runner = new Runner({
      checkpoint: connect(this.process),
      providers: [scriptedProvider(this.process, program)],
      hooks: program.talks ? noteRuns(stage, this.process) : undefined,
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

  send(operation: Operation): Promise<Reply> {
    const { id, job, when, hasRequestId } = operation.note as Note;
    const options = { ...this.#optionsOf(operation), when, metadata: { id }, requestId: hasRequestId ? id : undefined };
    return this.call(operation, async (runner) => {
      const sent = await runner.send(this.#rootOf(operation), operation.session, `${job} for ${id}`, options);
      if (!operation.suspends) this.#sent = sent;
      return sent.duplicate ? "duplicate" : "stored";
    });
  }

  get hasSent(): boolean {
    return this.#sent !== undefined;
  }

  /** Waits for what comes of the last message whose run it was to start itself. */
  result(operation: Operation): Promise<Reply> {
    return this.#perform(operation, async () => this.#replyOf(await (this.#sent as SendResult<unknown>).result()));
  }

  /** Waits until it has nothing left to do in the background, without asking its Runner, which would set that to work. */
  async finishWork(session: string): Promise<void> {
    const { process } = this;
    const { world } = process;
    const { clock } = world;
    const deadline = clock.now + HUNG_AFTER_MS;
    for (let next = clock.nextOf(process); next !== undefined; next = clock.nextOf(process)) {
      if (next > deadline) {
        const operation: Operation = { method: "result", session, run: undefined };
        return world.record({ type: "replied", process: process.number, operation, reply: { status: "hung" } });
      }
      await clock.sleep(next - clock.now);
    }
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

  #rootOf({ session }: Operation): Agent<Process> {
    const { root } = this.#stage.sessions.find(({ id }) => id === session) as Session;
    return this.#code.roots.get(root) as Agent<Process>;
  }

  #optionsOf({ suspends }: Operation) {
    return { deps: this.process, suspend: suspends ? AbortSignal.abort() : undefined };
  }

  #start(operation: Operation): Promise<RunResult<unknown>> {
    const { session, request, decisions, decidedBy } = operation;
    const deps = this.process;
    const agent = this.#rootOf(operation);
    if (!request) return this.#runner.resume(agent, session, { ...this.#optionsOf(operation), decisions, decidedBy });
    const { id, supersede, rewindTo } = request;
    // A prompt that meets a question is refused, so that a request always has a run of its own.
    const talk = this.#code.program.talks && { metadata: { id }, rewindTo: rewindTo?.seq, mayAnswerQuestion: false };
    const options = { deps, sessionId: session, requestId: id, supersede, ...talk };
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

function thrown({ code, message, stack, decided }: Error & { code?: string; decided?: Winner }): Reply {
  return { status: "threw", code, message: code ? message : String(stack), decided };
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
