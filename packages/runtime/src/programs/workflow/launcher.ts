import { type Call, isOpen } from "@nonoka/core/internal";
import { dispatch } from "../../calls/dispatch.js";
import { stageRetrying } from "../../calls/execute.js";
import type { Body } from "./body.js";
import type { Operation } from "./operation.js";
import { record } from "./record.js";

/** Hands a body's calls to the dispatcher, and begins its maps' items, as their places come free. */
export class Launcher {
  /** A `Stop`, or a failed commit. */
  error: unknown;
  readonly #body: Body;
  readonly #onChange: () => void;
  /** The operations that wait for their item's place, and those that are with the dispatcher. */
  readonly #queued = new Set<Operation>();
  readonly #running = new Set<Operation>();
  /** Those that were woken while they were with the dispatcher. */
  readonly #again = new Set<Operation>();
  /** Those that keep their item's place until the body has had their result, and has asked for what comes next. */
  readonly #placed = new Set<Operation>();

  constructor(body: Body, onChange: () => void) {
    this.#body = body;
    this.#onChange = onChange;
  }

  /** Nothing new starts. A body that has returned still has the calls made that it did not await. */
  get isHalted(): boolean {
    const { fault, ending } = this.#body;
    return this.error !== undefined || fault !== undefined || ending?.type === "threw";
  }

  get isBusy(): boolean {
    return this.#running.size > 0 || (this.#queued.size > 0 && !this.isHalted);
  }

  isRunning(operation: Operation): boolean {
    return this.#running.has(operation);
  }

  start(operation: Operation): void {
    if (!this.#isWanted(operation) || this.#queued.has(operation) || this.#running.has(operation)) return;
    const turn = operation.lane?.enter();
    if (turn) this.#beginAfter(turn, operation);
    else this.#begin(operation);
  }

  /** For an operation whose wait has ended, or one below it. */
  wake(operation: Operation): void {
    if (this.#running.has(operation)) this.#again.add(operation);
    else this.start(operation);
  }

  /** Lets other items have the place that the operation kept. With none given, that goes for all of them. */
  release(operation?: Operation): void {
    for (const each of operation ? [operation] : [...this.#placed]) if (this.#placed.delete(each)) each.lane?.leave();
  }

  #isWanted({ call, work }: Operation): boolean {
    const { isOver } = this.#body;
    if (this.isHalted) return false;
    if (work.type === "item") return !call && !isOver && work.isWanted();
    return work.type === "call" && call !== undefined && isOpen(call) && !(isOver && hasBeenAnswered(call));
  }

  #beginAfter(turn: Promise<void>, operation: Operation): void {
    this.#queued.add(operation);
    turn
      .then(() => {
        this.#queued.delete(operation);
        if (this.#isWanted(operation)) this.#begin(operation);
        else operation.lane?.leave();
      })
      .catch(this.#fail)
      .then(this.#onChange);
  }

  /** The operation has its item's place. */
  #begin(operation: Operation): void {
    const { frame } = this.#body;
    const { work, call } = operation;
    if (work.type !== "call" || !call) {
      this.#placed.add(record(this.#body, operation));
      return;
    }
    this.#running.add(operation);
    frame
      .whenFree(work.tool, async () => {
        if (!this.#isWanted(operation)) return;
        await dispatch(frame.scope, call, work.tool, work.options);
        // That tells a sub-agent that waits from one that was interrupted.
        if (call.subAgent !== undefined && call.state.status === "running")
          stageRetrying(frame.scope.journal, call, { reason: "A call that it made waits." }, { effect: "none" });
      })
      .then(
        () => this.#end(operation, call),
        (error) => {
          this.#fail(error);
          this.#end(operation, call);
        },
      );
  }

  #end(operation: Operation, call: Call): void {
    const { lane } = operation;
    this.#running.delete(operation);
    if (isOpen(call) || this.#body.isOver) lane?.leave();
    else if (lane) this.#placed.add(operation);
    if (this.#again.delete(operation)) this.start(operation);
    this.#onChange();
  }

  readonly #fail = (error: unknown): void => {
    this.error ??= error;
  };
}

/** It had stopped to wait, and can now go on. For a body that has ended meanwhile, that is too late. */
export function hasBeenAnswered({ approval, attempts, isWoken }: Call): boolean {
  return isWoken === true || (approval !== undefined && attempts === 0);
}
