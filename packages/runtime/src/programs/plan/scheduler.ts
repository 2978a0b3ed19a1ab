import { Plan, type StepState, type ToolOutput } from "@nonoka/core";
import { type Call, isOpen, pendingCallsOf, stepStateOf, stepStatesOf } from "@nonoka/core/internal";
import { endNextWait, mayEndWait, waitsEnded } from "../../calls/due-waits.js";
import { decodeOutput } from "../../calls/encoding.js";
import type { CallScope } from "../../calls/scope.js";
import { Mailbox } from "../../control/mailbox.js";
import { Stop } from "../../control/stop.js";
import { Frame } from "../../frames/frame.js";
import { hasStoredMedia, withOutputData } from "../../journal/stored-media.js";
import { notify } from "../../observe/emit.js";
import { runStep } from "./run-step.js";

/** How often it looks for answers and deadlines, while some steps wait and others run. */
const POLL_MS = 250;

/** Runs what is left of the run's plan. It returns once every step has ended, and throws a `Stop` otherwise. */
export async function runPlanSteps(scope: CallScope, resumed: boolean): Promise<void> {
  const json = scope.thread.run.plan?.json;
  const plan = Plan.fromJSON(json);
  await notify(scope, "onPlanStart", () => ({ plan: plan.toJSON(), resumed }));
  await new Scheduler(scope, plan).run();
}

/** Decides only when a step starts. All that it knows it works out from the journal, so resuming is starting again. */
class Scheduler {
  readonly #scope: CallScope;
  readonly #plan: Plan;
  readonly #frame: Frame;
  readonly #states: Record<string, StepState>;
  readonly #unmet = new Map<string, number>();
  readonly #results = new Map<string, unknown>();
  readonly #ended = new Mailbox<void>();
  /** The steps that wait, each with its call's state when it began to. */
  readonly #resting = new Map<string, { call: Call; state: Call["state"] }>();
  #underWay = 0;
  #waitsSeen = 0;
  /** What a failed step threw. Once it is set, nothing new starts. */
  #failure: unknown;

  constructor(scope: CallScope, plan: Plan) {
    this.#scope = scope;
    this.#plan = plan;
    this.#frame = new Frame(scope, { type: "step", step: "" });
    this.#states = stepStatesOf(scope.journal.session);
  }

  async run(): Promise<void> {
    await this.#catchUp();
    while (this.#underWay > 0) {
      await this.#ended.waitForItems(this.#resting.size > 0 ? POLL_MS : undefined);
      if (this.#underWay > 0 && this.#failure === undefined) await this.#wake();
    }
    // A failure never hides a call in doubt: that is settled first.
    const isInDoubt = (): boolean =>
      pendingCallsOf(this.#scope.journal.session).some(({ kind }) => kind === "in_doubt");
    if (this.#failure !== undefined && !isInDoubt()) throw this.#failure;
    this.#scope.control.check();
    if (this.#failure !== undefined || this.#resting.size > 0) throw new Stop({ kind: "pause" });
  }

  async #catchUp(): Promise<void> {
    const ids = this.#plan.steps.map(({ id }) => id);
    const open = ids.filter((id) => this.#states[id]?.status === "open");
    const over = ids.filter((id) => this.#states[id] && this.#states[id].status !== "open");
    const ready = ids.filter((id) => !this.#states[id] && this.#plan.node(id).dependencies.length === 0);
    for (const id of over) for (const next of await this.#follow(id)) ready.push(next);
    for (const id of [...open, ...ready]) this.#start(id);
  }

  /** Goes on with the steps whose waits have ended while others are still under way. Never rejects. */
  async #wake(): Promise<void> {
    const scope = this.#scope;
    try {
      while (this.#resting.size > 0 && mayEndWait(scope)) await endNextWait(scope);
      if (this.#waitsSeen === waitsEnded(scope.journal)) return;
      this.#waitsSeen = waitsEnded(scope.journal);
      for (const [id, rest] of [...this.#resting]) {
        const { call } = rest;
        if (call.state === rest.state && !call.isWoken) continue;
        this.#resting.delete(id);
        if (isOpen(call)) this.#start(id, call);
        else await this.#settle(id, call);
      }
    } catch (error) {
      this.#failure ??= error;
    }
  }

  #start(id: string, woken?: Call): void {
    const tool = this.#scope.toolset.byName.get(this.#plan.node(id).step.tool);
    this.#underWay++;
    void this.#frame
      .whenFree(tool, () => this.#runStep(id, woken))
      .then(() => {
        if (--this.#underWay === 0 || this.#resting.size > 0) this.#ended.wake();
      });
  }

  /** Never rejects. A failure is known before the step gives up its place to the next. */
  async #runStep(id: string, woken: Call | undefined): Promise<void> {
    const recorded = woken ?? this.#frame.claim(id);
    if (this.#scope.control.stop || (this.#failure !== undefined && !mustBeSeenThrough(recorded))) return;
    try {
      const withMedia = this.#plan.node(id).sources.filter((each) => hasStoredMedia(this.#outputOf(each)));
      const resultOf = withMedia.length > 0 ? await this.#load(withMedia) : this.#resultOf;
      await this.#settle(id, await runStep(this.#frame, this.#plan, id, recorded, resultOf));
    } catch (error) {
      this.#failure ??= error;
    }
  }

  /** A step that waits holds back only its dependants. */
  async #settle(id: string, call: Call): Promise<void> {
    this.#states[id] = stepStateOf(call);
    if (isOpen(call)) this.#resting.set(id, { call, state: call.state });
    else for (const next of await this.#follow(id)) this.#start(next);
  }

  /** Acts on how a step has ended, and returns the steps that this has made ready. */
  async #follow(id: string): Promise<string[]> {
    const state = this.#states[id] as StepState;
    const { step, dependants } = this.#plan.node(id);
    if (state.status === "ok") return dependants.filter((next) => this.#meetOne(next) && !this.#states[next]);
    if (state.status === "failed" && step.onError !== "skip") this.#failure ??= Stop.stepFailed(id, state.reason);
    else await this.#skipAfter(id);
    return [];
  }

  /** Counts one more of a step's dependencies as met, and says whether that was the last. */
  #meetOne(id: string): boolean {
    const unmet = (this.#unmet.get(id) ?? this.#plan.node(id).dependencies.length) - 1;
    this.#unmet.set(id, unmet);
    return unmet === 0;
  }

  async #skipAfter(first: string): Promise<void> {
    const skipped = [first];
    for (const id of skipped) {
      for (const step of this.#plan.node(id).dependants) {
        if (this.#states[step]) continue;
        const reason = `It depends on "${id}", which was skipped.`;
        this.#scope.journal.stage({ type: "step_skipped", step, reason });
        this.#states[step] = { status: "skipped", reason };
        skipped.push(step);
        const { tool } = this.#plan.node(step).step;
        await notify(this.#scope, "onPlanStepEnd", () => ({ step, tool, status: "skipped" as const }));
      }
    }
  }

  readonly #resultOf = (id: string): unknown => {
    if (!this.#results.has(id)) this.#results.set(id, decodeOutput(this.#outputOf(id)));
    return this.#results.get(id);
  };

  /** A step starts only once all that it depends on have succeeded. */
  #outputOf(id: string): ToolOutput {
    return (this.#states[id] as StepState & { status: "ok" }).output;
  }

  /** Results with the data of their images and files, which is kept only for the step that needs it. */
  async #load(ids: readonly string[]): Promise<(id: string) => unknown> {
    const { env, info } = this.#scope;
    const stored = ids.map((id) => this.#outputOf(id));
    const outputs = await withOutputData(env.reads, info.sessionId, stored);
    return (id) => {
      const output = outputs[ids.indexOf(id)];
      if (!output) return this.#resultOf(id);
      if (!hasStoredMedia(output)) return decodeOutput(output);
      throw new Error("The results that it refers to have over 32 MB of images and files. Split the step.");
    };
  }
}

/** A step that an earlier process began is not new. An approval, though, does not outlive the failure of its plan. */
function mustBeSeenThrough(call: Call | undefined): boolean {
  return call !== undefined && (call.attempts > 0 || call.effect !== "none");
}
