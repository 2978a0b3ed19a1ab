import { blockersBelow, type Call, callsAbove, isOpen, waitingForAnswers } from "@nonoka/core/internal";
import { dispatch } from "../../calls/dispatch.js";
import { endNextWait, mayEndWait } from "../../calls/due-waits.js";
import { stageRetrying } from "../../calls/execute.js";
import type { CallScope } from "../../calls/scope.js";
import { Mailbox } from "../../control/mailbox.js";
import { dropCalls } from "../../frames/abandoned-calls.js";
import { nextDeadlineOf } from "../../journal/wake-time.js";
import { allMicrotasks, type Body } from "./body.js";
import type { Operation, Recorded } from "./operation.js";
import { record } from "./record.js";

/** How often a body that has calls under way looks for events, and at a clock that may have been moved. */
const POLL_MS = 250;

/** Carries out what a body asks for, and gives it the results, until it ends or can only wait. */
export class Scheduler {
  readonly #scope: CallScope;
  readonly #body: Body;
  readonly #changed = new Mailbox<void>();
  /** The operations that wait for their item's place, and those that are with the dispatcher. */
  readonly #queued = new Set<Operation>();
  readonly #running = new Set<Operation>();
  /** Those that were woken while they were with the dispatcher. */
  readonly #again = new Set<Operation>();
  /** Those that keep their item's place until the body has had their result, and has asked for what comes next. */
  readonly #placed = new Set<Operation>();
  /** A `Stop`, or a failed commit. */
  #error: unknown;

  constructor(body: Body) {
    this.#scope = body.frame.scope;
    this.#body = body;
  }

  /** Whatever stops it, it returns or throws only once every call under way has been recorded. */
  async run(woken: readonly Recorded[]): Promise<void> {
    const body = this.#body;
    body.onFault = () => this.#changed.wake();
    try {
      if (!this.#isHalted) this.#takeUp(woken);
      await this.#advance();
    } catch (error) {
      this.#error ??= error;
    }
    while (this.#running.size > 0) await this.#changed.waitForItems();
    if (this.#error !== undefined) throw this.#error;
  }

  /** Nothing new starts. A body that has returned still has the calls made that it did not await. */
  get #isHalted(): boolean {
    const { fault, ending } = this.#body;
    return this.#error !== undefined || fault !== undefined || ending?.type === "threw";
  }

  #takeUp(woken: readonly Recorded[]): void {
    const { frame, open } = this.#body;
    const { session } = this.#scope.journal;
    dropCalls(frame, frame.unclaimed.filter(isOpen));
    // A call in doubt is worth another look even with no decision: its `recover` may know more by now.
    const doubtful = waitingForAnswers(session)
      .filter(({ wait }) => wait.kind === "in_doubt")
      .flatMap(({ call }) => [call, ...callsAbove(session, call)].flatMap(({ id }) => open.get(id) ?? []));
    for (const operation of new Set([...woken, ...doubtful])) this.#start(operation);
  }

  async #advance(): Promise<void> {
    const body = this.#body;
    const scope = this.#scope;
    for (let delivered: Operation | undefined; ; ) {
      this.#startAsked();
      if (delivered && this.#placed.delete(delivered)) delivered.lane?.leave();
      delivered = undefined;
      if (body.isOver || this.#isHalted) return;
      scope.control.check();

      for (const operation of body.collect()) this.#wake(operation);
      if (body.next && !this.#running.has(body.next)) {
        // The code of a step must not be running while the body is: only the body may use `w`.
        if (this.#running.size > 0) await allMicrotasks();
        delivered = body.next;
        await body.deliver();
      } else if (mayEndWait(scope)) await endNextWait(scope);
      else if (this.#running.size + this.#queued.size === 0) return;
      else await this.#changed.waitForItems(this.#msToNextLook());
    }
  }

  #startAsked(): void {
    const body = this.#body;
    const { asked } = body;
    if (asked.length === 0) return;
    body.asked = [];
    // All are recorded at once, so a replay can tell what the code asked for at this point.
    for (const operation of asked) {
      const { type } = operation.work;
      const isRecordedNow = this.#isHalted ? type === "value" && body.fault === undefined : type !== "item";
      if (!operation.call && isRecordedNow) record(body, operation);
    }
    if (this.#isHalted) return;
    // Items that are under way come before those that have not begun.
    for (const operation of asked) if (operation.call && !this.#isResting(operation.call)) this.#start(operation);
    for (const operation of asked) if (!operation.call) this.#start(operation);
  }

  /** A sub-agent that waits for something below it, which has not come. To enter it would only write records. */
  #isResting(call: Call): boolean {
    if (call.subAgent === undefined || call.state.status !== "requested" || call.isWoken) return false;
    return blockersBelow(this.#scope.journal.session, call).length > 0;
  }

  #wake(operation: Operation): void {
    if (this.#running.has(operation)) this.#again.add(operation);
    else this.#start(operation);
  }

  #start(operation: Operation): void {
    const { work, lane } = operation;
    if (!this.#isWanted(operation) || this.#queued.has(operation) || this.#running.has(operation)) return;
    if (work.type !== "call" && work.type !== "item") return;
    const turn = lane?.enter();
    if (turn) this.#beginAfter(turn, operation);
    else this.#begin(operation);
  }

  #beginAfter(turn: Promise<void>, operation: Operation): void {
    const { lane } = operation;
    this.#queued.add(operation);
    turn
      .then(() => {
        this.#queued.delete(operation);
        if (this.#body.isOver || this.#isHalted || !this.#isWanted(operation)) lane?.leave();
        else this.#begin(operation);
      })
      .catch(this.#fail)
      .then(() => this.#changed.wake());
  }

  #isWanted({ call, work }: Operation): boolean {
    return work.type === "item" ? !call && work.isWanted() : call !== undefined && isOpen(call);
  }

  /** The operation has its item's place. */
  #begin(operation: Operation): void {
    const { work, lane, call } = operation;
    if (work.type !== "call" || !call) {
      this.#placed.add(record(this.#body, operation));
      return;
    }
    this.#running.add(operation);
    this.#body.frame
      .whenFree(work.tool, () =>
        this.#isHalted || !isOpen(call) ? Promise.resolve() : dispatch(this.#scope, call, work.tool, work.options),
      )
      .then(() => this.#noteHeld(call))
      .catch(this.#fail)
      .then(() => {
        const isWoken = this.#again.delete(operation);
        this.#running.delete(operation);
        if (isOpen(call)) lane?.leave();
        else if (lane) this.#placed.add(operation);
        if (isWoken && !this.#body.isOver && !this.#isHalted) this.#start(operation);
        this.#changed.wake();
      });
  }

  /** Tells a sub-agent that waits from one that was interrupted. */
  #noteHeld(call: Call): void {
    if (call.subAgent === undefined || call.state.status !== "running") return;
    stageRetrying(this.#scope.journal, call, { reason: "A call that it made waits." }, { effect: "none" });
  }

  readonly #fail = (error: unknown): void => {
    this.#error ??= error;
  };

  #msToNextLook(): number | undefined {
    const { env, journal } = this.#scope;
    if (journal.session.waits.log.length === 0) return undefined;
    return Math.min((nextDeadlineOf(journal.session) ?? Infinity) - env.clock.now(), POLL_MS);
  }
}
