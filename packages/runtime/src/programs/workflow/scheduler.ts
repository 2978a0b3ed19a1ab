import { blockersBelow, type Call, callsAbove, isOpen, waitingForAnswers } from "@nonoka/core/internal";
import { endNextWait, mayEndWait, noteCaughtUp } from "../../calls/due-waits.js";
import { closeCalls } from "../../calls/finish.js";
import type { CallScope } from "../../calls/scope.js";
import { Mailbox } from "../../control/mailbox.js";
import { dropCalls } from "../../frames/abandoned-calls.js";
import { nextDeadlineOf } from "../../journal/wake-time.js";
import { allMicrotasks, type Body } from "./body.js";
import { hasBeenAnswered, Launcher } from "./launcher.js";
import type { Operation, Recorded } from "./operation.js";
import { record } from "./record.js";

/** How often a body that has calls under way looks for events, and at a clock that may have been moved. */
const POLL_MS = 250;
const MIN_POLL_MS = 5;

/** Sees to what a body asks for, and gives it the results, until it ends or can only wait. */
export class Scheduler {
  readonly #scope: CallScope;
  readonly #body: Body;
  readonly #changed = new Mailbox<void>();
  readonly #launcher: Launcher;
  /** Open calls that changed code has not asked for. It may yet, once the steps that it has added are done. */
  #leftovers: Call[] = [];
  /** Calls that have been approved. If an event or a deadline came first, the body hears of that before they start. */
  #heldBack: Operation[] | undefined;

  constructor(body: Body) {
    this.#scope = body.frame.scope;
    this.#body = body;
    this.#launcher = new Launcher(body, () => this.#changed.wake());
  }

  /** Whatever stops it, it returns or throws only once every call under way has been recorded. */
  async run(woken: readonly Recorded[]): Promise<void> {
    const launcher = this.#launcher;
    this.#body.onFault = () => this.#changed.wake();
    try {
      this.#takeUp(woken);
      await this.#advance();
    } catch (error) {
      launcher.error ??= error;
    }
    noteCaughtUp(this.#scope);
    launcher.release();
    while (launcher.isBusy) await this.#changed.waitForItems();
    if (launcher.error !== undefined) throw launcher.error;
  }

  #takeUp(woken: readonly Recorded[]): void {
    const { frame, open } = this.#body;
    const { session } = this.#scope.journal;
    this.#leftovers = frame.unclaimed.filter(isOpen);
    noteCaughtUp(this.#scope);
    if (mayEndWait(this.#scope)) this.#heldBack = [];
    // A call in doubt is worth another look even with no decision: its `recover` may know more by now.
    const doubtful = waitingForAnswers(session)
      .filter(({ wait }) => wait.kind === "in_doubt")
      .flatMap(({ call }) => [call, ...callsAbove(session, call)].flatMap(({ id }) => open.get(id) ?? []));
    for (const operation of new Set([...woken, ...doubtful])) this.#start(operation);
  }

  async #advance(): Promise<void> {
    const body = this.#body;
    const scope = this.#scope;
    const launcher = this.#launcher;
    for (let delivered: Operation | undefined; ; ) {
      this.#startAsked();
      if (delivered) launcher.release(delivered);
      delivered = undefined;
      if (body.isOver || launcher.isHalted) return;
      scope.control.check();

      for (const operation of body.collect()) launcher.wake(operation);
      if (!body.next) noteCaughtUp(scope);
      if (body.next && !launcher.isRunning(body.next)) {
        // The code of a step must not be running while the body is: only the body may use `w`.
        if (launcher.isBusy) await allMicrotasks();
        delivered = body.next;
        await body.deliver();
      } else if (this.#hasLeftovers()) await this.#dropLeftovers();
      else if (mayEndWait(scope)) await endNextWait(scope);
      else if (launcher.isBusy) await this.#changed.waitForItems(this.#msToNextLook());
      else if (!this.#startHeldBack()) return;
    }
  }

  #startAsked(): void {
    const body = this.#body;
    const { isHalted } = this.#launcher;
    const { asked, withdrawn } = body;
    if (asked.length + withdrawn.length === 0) return;
    body.asked = [];
    // All are recorded at once, so a replay can tell what the code asked for at this point.
    if (isHalted) body.asked = asked.filter(({ call }) => !call);
    else for (const operation of asked) if (!operation.call && operation.work.type !== "item") record(body, operation);
    const unwanted = withdrawn.splice(0).flatMap(({ call }) => (call && isOpen(call) ? call : []));
    closeCalls(this.#scope.journal, unwanted, "another of its events came first");
    // Items that are under way come before those that have not begun.
    for (const operation of asked) if (operation.call && !this.#isResting(operation.call)) this.#start(operation);
    for (const operation of asked) if (!operation.call) this.#start(operation);
  }

  #start(operation: Operation): void {
    if (this.#heldBack && operation.call && hasBeenAnswered(operation.call)) this.#heldBack.push(operation);
    else this.#launcher.start(operation);
  }

  /** Returns whether there were any. */
  #startHeldBack(): boolean {
    const heldBack = this.#heldBack ?? [];
    this.#heldBack = undefined;
    for (const operation of heldBack)
      if (operation.call && hasBeenAnswered(operation.call)) this.#launcher.start(operation);
    return heldBack.length > 0;
  }

  /** A sub-agent that waits for something below it, which has not come. To enter it would only write records. */
  #isResting(call: Call): boolean {
    if (call.subAgent === undefined || call.state.status !== "requested" || call.isWoken) return false;
    return blockersBelow(this.#scope.journal.session, call).length > 0;
  }

  #hasLeftovers(): boolean {
    const leftovers = this.#leftovers;
    while (leftovers.length > 0 && !this.#isLeftOver(leftovers.at(-1) as Call)) leftovers.pop();
    return leftovers.length > 0;
  }

  /** No wait ends until then: one that the code no longer has must not take an event. */
  async #dropLeftovers(): Promise<void> {
    if (this.#launcher.isBusy) return this.#changed.waitForItems();
    const leftovers = this.#leftovers.splice(0).filter((call) => this.#isLeftOver(call));
    dropCalls(this.#body.frame, leftovers);
  }

  #isLeftOver(call: Call): boolean {
    return isOpen(call) && !this.#body.open.has(call.id);
  }

  #msToNextLook(): number | undefined {
    const { env, journal } = this.#scope;
    if (journal.session.waits.log.length === 0) return undefined;
    const ms = (nextDeadlineOf(journal.session) ?? Infinity) - env.clock.now();
    return Math.min(Math.max(ms, MIN_POLL_MS), POLL_MS);
  }
}
