import { Plan, type StepState } from "@nonoka/core";
import { pendingCallsOf, type Run } from "@nonoka/core/internal";
import { decodeOutput } from "../dispatch/encoding.js";
import { notify } from "../run/emit.js";
import { Mailbox } from "../run/mailbox.js";
import type { Scope } from "../run/scope.js";
import { Stop } from "../run/stop.js";
import { runStep } from "./run-step.js";

/** Runs what is left of the run's plan. It returns once every step has ended, and throws a `Stop` otherwise. */
export async function runPlanSteps(scope: Scope, resumed: boolean): Promise<void> {
  const { json, steps } = scope.thread.run.plan as NonNullable<Run["plan"]>;
  await notify(scope, "onPlanStart", () => ({ plan: json, resumed }));
  await new Scheduler(scope, Plan.fromJSON(json), steps).run();
}

/** Decides only when a step starts. All that it knows it works out from the journal, so resuming is starting again. */
class Scheduler {
  readonly #scope: Scope;
  readonly #plan: Plan;
  readonly #states: Readonly<Record<string, StepState>>;
  readonly #unmet = new Map<string, number>();
  readonly #results = new Map<string, unknown>();
  /** Steps whose dependencies have ended, in that order. Those that must run alone hold no other back. */
  readonly #ready = { open: new Queue(), together: new Queue(), alone: new Queue() };
  readonly #ended = new Mailbox<string>();
  #running = 0;
  #isAlone = false;
  /** Once set, nothing new starts. */
  #halt: unknown;

  constructor(scope: Scope, plan: Plan, states: Readonly<Record<string, StepState>>) {
    this.#scope = scope;
    this.#plan = plan;
    this.#states = states;
  }

  async run(): Promise<void> {
    await this.#catchUp();
    for (this.#startReady(); this.#running > 0; this.#startReady()) {
      for (const id of await this.#ended.takeAll()) {
        this.#running--;
        this.#isAlone = false;
        await this.#follow(id).catch((error) => this.#haltWith(error));
      }
    }
    if (this.#halt === undefined) return this.#scope.control.check();
    // A failure never hides a call in doubt: that is settled first.
    const isInDoubt = pendingCallsOf(this.#scope.journal.session).some(({ kind }) => kind === "in_doubt");
    throw isInDoubt ? new Stop({ kind: "pause" }) : this.#halt;
  }

  async #catchUp(): Promise<void> {
    const ids = this.#plan.steps.map(({ id }) => id);
    const over = ids.filter((id) => this.#states[id] && this.#states[id].status !== "open");
    for (const id of ids) {
      const { dependencies } = this.#plan.node(id);
      this.#unmet.set(id, dependencies.length);
      if (this.#states[id]?.status === "open") this.#ready.open.add(id);
      else if (dependencies.length === 0) this.#enqueue(id);
    }
    for (const id of over) await this.#follow(id);
    if (pendingCallsOf(this.#scope.journal.session).some(({ kind }) => kind !== "in_doubt"))
      this.#haltWith(new Stop({ kind: "pause" }));
  }

  #startReady(): void {
    while (this.#running < this.#scope.agent.maxConcurrency && !this.#isAlone && !this.#scope.control.stop) {
      const queue = this.#nextQueue();
      const id = queue?.first;
      if (id === undefined || (this.#running > 0 && this.#runsAlone(id))) return;
      queue?.shift();
      this.#start(id);
    }
  }

  #nextQueue(): Queue | undefined {
    const { open, together, alone } = this.#ready;
    // Steps that an earlier process began are not new, so they are seen through even when the plan halts.
    if (open.size > 0) return open;
    if (this.#halt !== undefined) return undefined;
    return together.size > 0 ? together : alone;
  }

  #start(id: string): void {
    const state = this.#states[id];
    const call = state?.status === "open" ? this.#scope.journal.session.calls[state.callId] : undefined;
    // An approval does not outlive the failure of the plan that it was for.
    if (call?.attempts === 0 && this.#halt !== undefined && !isPause(this.#halt)) return;
    this.#running++;
    this.#isAlone = this.#runsAlone(id);
    runStep(this.#scope, this.#plan, id, state, (step) => this.#resultOf(step))
      .catch((error) => this.#haltWith(error))
      .then(() => this.#ended.put(id));
  }

  /** Acts on how a step has ended: frees its dependants, skips them, or halts the plan. */
  async #follow(id: string): Promise<void> {
    const state = this.#states[id];
    const { step, dependants } = this.#plan.node(id);
    if (!state || state.status === "open") return this.#haltWith(new Stop({ kind: "pause" }));
    if (state.status === "failed" && step.onError !== "skip") return this.#haltWith(Stop.stepFailed(id, state.reason));
    if (state.status !== "ok") return this.#skipAfter(id);
    for (const next of dependants) {
      const unmet = Number(this.#unmet.get(next)) - 1;
      this.#unmet.set(next, unmet);
      if (unmet === 0) this.#enqueue(next);
    }
  }

  async #skipAfter(first: string): Promise<void> {
    const skipped = [first];
    for (const id of skipped) {
      for (const step of this.#plan.node(id).dependants.filter((next) => !this.#states[next])) {
        this.#scope.journal.stage({ type: "step_skipped", step, reason: `It depends on "${id}", which was skipped.` });
        skipped.push(step);
        await notify(this.#scope, "onPlanStepEnd", () => ({
          step,
          tool: this.#plan.node(step).step.tool,
          status: "skipped" as const,
        }));
      }
    }
  }

  #enqueue(id: string): void {
    if (!this.#states[id]) this.#ready[this.#runsAlone(id) ? "alone" : "together"].add(id);
  }

  #runsAlone(id: string): boolean {
    const { exclusive, mutatesWorkspace } =
      this.#scope.toolset.byName.get(this.#plan.node(id).step.tool)?.execution ?? {};
    return Boolean(exclusive || mutatesWorkspace);
  }

  #haltWith(cause: unknown): void {
    if (this.#halt === undefined || isPause(this.#halt)) this.#halt = cause;
  }

  #resultOf(id: string): unknown {
    const state = this.#states[id];
    if (state?.status === "ok" && !this.#results.has(id)) this.#results.set(id, decodeOutput(state.output));
    return this.#results.get(id);
  }
}

function isPause(cause: unknown): boolean {
  return cause instanceof Stop && cause.why.kind === "pause";
}

/** `Array.shift` takes time in proportion to a long array. */
class Queue {
  readonly #ids: string[] = [];
  #head = 0;

  get size(): number {
    return this.#ids.length - this.#head;
  }

  get first(): string | undefined {
    return this.#ids[this.#head];
  }

  add(id: string): void {
    this.#ids.push(id);
  }

  shift(): void {
    this.#head++;
  }
}
