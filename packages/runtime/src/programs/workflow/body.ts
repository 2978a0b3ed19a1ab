import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { type CallResult, NonokaError, type Workflow, type WorkflowContext } from "@nonoka/core";
import { type Call, canonicalJson, isOpen, placeOfResult, type Validation } from "@nonoka/core/internal";
import TinyQueue from "tinyqueue";
import { isThenable } from "../../control/control.js";
import type { Frame } from "../../frames/frame.js";
import { loadResult, unwrap } from "../../frames/result-for-code.js";
import { digest } from "../../journal/digest.js";
import { isSameOperation, type Operation, type Recorded } from "./operation.js";

export type Ending =
  { type: "returned"; value: unknown } | { type: "threw"; error: unknown } | { type: "continued"; input: unknown };

const MAX_OPERATIONS = 1_000_000;
const RESULTS_BETWEEN_YIELDS = 500;

/**
 * A workflow's function, part of the way through. It gets its results one at a time and in the journal's order, and
 * runs until it can go no further before it gets the next. So it takes the same path live and on every replay, whatever
 * it races. It does nothing itself: what it has asked for is left in `asked`.
 */
export class Body {
  readonly flow: Workflow;
  readonly frame: Frame;
  /** What it has asked for that has no result, and that nobody has yet seen to. */
  asked: Operation[] = [];
  /** The waits that it has given up on, and that nobody has yet closed. */
  withdrawn: Operation[] = [];
  /** The calls that have an `undo`. */
  readonly undoable: Operation[] = [];
  ending: Ending | undefined;
  /** How it has broken the rules. The body cannot catch that. */
  fault: string | undefined;
  onFault: ((fault: string) => void) | undefined;
  /** The position of the last result that it has been given, and that operation's key. */
  position = 0;
  lastKey: string | undefined;
  /** The last position at which earlier runs of the code are known to have asked for anything. */
  horizon = -1;

  readonly #keys = new Set<string>();
  /** The recorded operations that have no result, by call id. */
  readonly #open = new Map<string, Recorded>();
  readonly #ready = new TinyQueue<Recorded>([], inOrder);
  #identity: string | undefined;
  #changesSeen: number;
  #delivered = 0;
  #isAwake = false;

  constructor(flow: Workflow, frame: Frame) {
    this.flow = flow;
    this.frame = frame;
    this.#changesSeen = frame.state?.changed?.length ?? 0;
  }

  /** What tells its steps from those of another workflow, input or round that have the same keys. */
  get identity(): string {
    const { number, rounds, input } = this.frame.scope.thread.run;
    this.#identity ??= digest(canonicalJson([this.flow.name, number, rounds, input])).slice(0, 12);
    return this.#identity;
  }

  get isOver(): boolean {
    return this.ending !== undefined || this.fault !== undefined;
  }

  get open(): ReadonlyMap<string, Recorded> {
    return this.#open;
  }

  /** The operation whose result is next. */
  get next(): Recorded | undefined {
    return this.#ready.peek();
  }

  async begin(w: WorkflowContext, input: Validation): Promise<void> {
    if ("fault" in input) return void this.refuse(`its stored input does not fit its schema: ${input.fault}.`);
    await allMicrotasks();
    await this.#wake(() => {
      (async () => this.flow.run(w, input.value as never))().then(
        (value) => this.end({ type: "returned", value }),
        (error) => this.end({ type: "threw", error }),
      );
    });
  }

  /** Gives the body the result of `next`. */
  async deliver(): Promise<void> {
    const operation = this.#ready.pop() as Recorded;
    const { call, work, key } = operation;
    if (++this.#delivered % RESULTS_BETWEEN_YIELDS === 0) await yieldToEventLoop();
    const loading = loadResult(this.frame.scope, call);
    const result: CallResult = isThenable(loading) ? await loading : loading;
    const event = work.type === "event" && result.tookEvent !== undefined && (await work.parse(result.output.text));
    if (event && "fault" in event)
      return void this.refuse(`the event that "${key}" has received does not fit its schema: ${event.fault}.`);

    this.position = Math.max(this.position, Math.floor(placeOfResult(call)));
    this.lastKey = key;
    if (work.type === "event" && work.rivals) this.withdrawn.push(...work.rivals.waits.splice(0));
    await this.#wake(() => {
      try {
        const value = event ? event.value : unwrap(call, result);
        operation.resolve(event || work.type === "call" ? value : undefined);
      } catch (error) {
        operation.reject(error);
      }
    });
  }

  /** Finds the operation's recorded call, if it has one. Throws if the body may not ask for it. */
  ask(operation: Operation): void {
    const { key, was, work } = operation;
    this.reserve(key);
    const { session } = this.frame.scope.journal;
    const fits = (call: Call): boolean => isSameOperation(session, operation, call);
    const call = this.frame.claim(key, fits) ?? (was === undefined ? undefined : this.frame.claim(was, fits));
    operation.after = this.position;
    if (call) this.attach(operation, call);
    if (!call || isOpen(call)) this.asked.push(operation);
    if (work.type === "call" && work.undo) this.undoable.push(operation);
    if (work.type === "event") work.rivals?.waits.push(operation);
  }

  reserve(key: string): void {
    this.assertAwake(`"${key}"`);
    if (this.#keys.has(key))
      throw this.refuse(`it uses the key "${key}" twice. Give each step its own: in a loop, add the count to the key.`);
    if (this.#keys.add(key).size > MAX_OPERATIONS)
      throw this.refuse(
        `at "${key}" it has passed ${MAX_OPERATIONS} steps. Use w.continueWith, or split it with w.start.`,
      );
  }

  /** The body runs only when it has been given a result. At any other time, something else has woken it. */
  assertAwake(place: string): void {
    if (this.#isAwake) return;
    throw this.refuse(
      `it came to ${place} after awaiting something that is not from w, or inside a step. Do such work in w.step(key, fn), and use w only in the body.`,
    );
  }

  attach(operation: Operation, call: Call): Recorded {
    const recorded = Object.assign(operation, { call });
    if (isOpen(call)) this.#open.set(call.id, recorded);
    else if (operation.work.type !== "value") this.#ready.push(recorded);
    return recorded;
  }

  /** For an operation whose call has been forgotten. */
  detach(operation: Operation): void {
    if (operation.call) this.#open.delete(operation.call.id);
    operation.call = undefined;
  }

  /** Looks at what the journal has gained. Returns the open operations that can now go on. */
  collect(): Recorded[] {
    const changed = this.frame.state?.changed ?? [];
    const woken: Recorded[] = [];
    for (; this.#changesSeen < changed.length; this.#changesSeen++) {
      const operation = this.#open.get(changed[this.#changesSeen] as string);
      if (!operation) continue;
      if (isOpen(operation.call)) woken.push(operation);
      else if (this.#open.delete(operation.call.id)) this.#ready.push(operation);
    }
    return woken;
  }

  end(ending: Ending): void {
    if (this.isOver) return;
    if (this.#isAwake) this.ending = ending;
    else this.refuse(this.foreignAwait());
  }

  foreignAwait(): string {
    const place = this.lastKey === undefined ? "before any step has ended" : `after "${this.lastKey}"`;
    return `${place}, it awaits something that is not from w. Do such work in w.step(key, fn), and wait with w.sleep.`;
  }

  /** Stops the body for a mistake in its code. Returns the error to throw at it. */
  refuse(fault: string): NonokaError {
    const message = `Workflow "${this.flow.name}": ${fault}`;
    if (this.fault === undefined) {
      this.fault = message;
      this.onFault?.(message);
    }
    return new NonokaError("invalid_workflow", message);
  }

  /** Must be called from a microtask. */
  #wake(action: () => void): Promise<void> {
    this.#isAwake = true;
    action();
    return new Promise((resolve) =>
      process.nextTick(() => {
        this.#isAwake = false;
        resolve();
      }),
    );
  }
}

/** From a microtask, the next tick comes once all microtasks have run, and before any timer or I/O can. */
export async function allMicrotasks(): Promise<void> {
  await undefined;
  return new Promise((resolve) => process.nextTick(resolve));
}

function inOrder({ call: a }: Recorded, { call: b }: Recorded): number {
  return placeOfResult(a) - placeOfResult(b) || a.seq - b.seq;
}
