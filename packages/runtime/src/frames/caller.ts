import { setImmediate as nextTurn } from "node:timers/promises";
import { type CallResult, type Capability, NonokaError, type Origin } from "@nonoka/core";
import { argumentsText, type Call, isOpen } from "@nonoka/core/internal";
import { dispatch } from "../calls/dispatch.js";
import type { CallScope } from "../calls/scope.js";
import { toolsetOf } from "../calls/toolset.js";
import type { Slot } from "../control/limiter.js";
import { Stop } from "../control/stop.js";
import { abandonCall } from "./abandoned-calls.js";
import { type Frame, keyOf } from "./frame.js";
import { loadResult, unwrap } from "./result-for-code.js";

export interface CallerOptions {
  /** The calling tool's place among those at work, which it lends to its calls while they run. */
  slot?: Slot | undefined;
  /** Whether a recorded call may have been this code's. All are, by default. */
  mayHaveMade?: (call: Call) => boolean;
}

const POLL_MS = 5;

/**
 * `callTool`, for a tool in one of its attempts or for one callback. A call that waits holds back only the branch that
 * awaits it. Once no branch can go on, each waiting call throws, and the code can make no further call.
 */
export class Caller {
  readonly #frame: Frame;
  readonly #scope: CallScope;
  readonly #origin: Origin;
  readonly #options: CallerOptions;
  readonly #underWay = new Set<Promise<unknown>>();
  /** How to fail each call that waits. */
  readonly #waiting: ((stop: Stop) => void)[] = [];
  /** How many operations are running, and how many have ended. */
  #busy = 0;
  #ended = 0;
  #stop: Stop | undefined;
  #isClosed = false;

  constructor(frame: Frame, origin: Origin, options: CallerOptions) {
    this.#frame = frame;
    this.#scope = frame.hadEffects
      ? { ...frame.scope, beforeNewEffect: (call) => this.#guardMoved(call) }
      : frame.scope;
    this.#origin = origin;
    this.#options = options;
  }

  readonly callTool = (tool: string | Capability, args: unknown = {}): Promise<unknown> => {
    const scope = this.#scope;
    const dispatched = this.track(() =>
      // A running tool may finish when the run is only being suspended, and so may the calls that it makes.
      "parent" in this.#origin
        ? scope.control.throughSuspension((control) => this.#dispatch({ ...scope, control }, tool, args))
        : this.#dispatch(scope, tool, args),
    );
    const value = dispatched.then((done) => (done ? unwrap(done.call, done.result) : this.#wait()));
    // The code need not await it.
    value.catch(() => {});
    return value;
  };

  /** Runs work that writes to the journal, and that `close` therefore has to wait for. */
  track<T>(work: () => Promise<T>): Promise<T> {
    const tracked = this.#run(work);
    const settled: Promise<unknown> = tracked
      .catch((error) => {
        if (error instanceof Stop) this.#stop ??= error;
      })
      .then(() => {
        this.#underWay.delete(settled);
        if (this.#waiting.length > 0) void this.#pauseIfIdle();
      });
    this.#underWay.add(settled);
    return tracked;
  }

  /** Waits for the calls that the code did not await. Returns the stop that it met, even if it caught that. */
  async close(): Promise<Stop | undefined> {
    this.#isClosed = true;
    await Promise.all(this.#underWay);
    if (this.#waiting.length > 0) this.#pause();
    return this.#stop;
  }

  async #run<T>(work: () => Promise<T>): Promise<T> {
    this.#assertOpen();
    const { slot } = this.#options;
    this.#busy++;
    slot?.giveUp();
    try {
      return await work();
    } finally {
      this.#ended++;
      if (--this.#busy === 0 && slot && !this.#isClosed) await this.#frame.scope.control.until(slot.take());
    }
  }

  /** Gives no result if the call waits. */
  async #dispatch(
    scope: CallScope,
    named: string | Capability,
    args: unknown,
  ): Promise<{ call: Call; result: CallResult } | undefined> {
    scope.control.check();
    const [name, tool] = typeof named === "string" ? [named, this.#toolNamed(named)] : [named.name, named];
    const text = argumentsText(args);
    let call = this.#frame.claim(keyOf(name, text));
    if (!call && this.#hasUnclaimedEffect(name)) await this.#assertNoVariant(name);
    call ??= this.#frame.request(name, text, this.#origin);
    if (isOpen(call)) await this.#frame.whenFree(tool, () => dispatch(scope, call, tool));
    return isOpen(call) ? undefined : { call, result: await loadResult(scope, call) };
  }

  /** The entry agent's extensions go on after a handoff, and need its tools. */
  #toolNamed(name: string): Capability | undefined {
    const { toolset, entry } = this.#frame.scope;
    return toolset.byName.get(name) ?? ("point" in this.#origin ? toolsetOf(entry).byName.get(name) : undefined);
  }

  #hasUnclaimedEffect(tool: string): boolean {
    for (const call of this.#frame.unclaimedEffects(tool)) if (this.#options.mayHaveMade?.(call) ?? true) return true;
    return false;
  }

  /**
   * A new call of a tool that the code has used before may be the old call with a clock in its arguments. So it runs
   * only once the code has asked for the old one too, which another branch may be about to do.
   */
  async #assertNoVariant(tool: string): Promise<void> {
    const isClaimed = await this.#untilClaimed(() => !this.#hasUnclaimedEffect(tool));
    this.#assertOpen();
    if (isClaimed) return;
    throw new NonokaError(
      "tool_failed",
      `${tool} was called with other arguments before this code had to run again, and calling it anew could repeat its effect. Keep clocks and random values out of the arguments.`,
    );
  }

  /** A new call at any depth below may be an old one that a deploy has moved. It is then a repeat. */
  async #guardMoved(call: Call): Promise<void> {
    const frame = this.#frame;
    const key = keyOf(call.tool, call.proposed);
    if (!(await this.#untilClaimed(() => frame.unclaimedHolders(key).length === 0)))
      for (const holder of frame.unclaimedHolders(key)) abandonCall(frame, holder);
    await frame.scope.beforeNewEffect?.(call);
  }

  /** Gives the code's other branches time to ask for recorded calls: until none has ended a call for `graceMs`. */
  async #untilClaimed(isClaimed: () => boolean): Promise<boolean> {
    const { control, env } = this.#scope;
    for (let idleMs = 0, ended = this.#ended; !isClaimed(); await control.sleep(POLL_MS)) {
      idleMs = ended === this.#ended ? idleMs + POLL_MS : 0;
      ended = this.#ended;
      if (this.#isClosed || idleMs > env.graceMs + POLL_MS) return false;
    }
    return true;
  }

  #wait(): Promise<never> {
    return new Promise((_, reject) => this.#waiting.push(reject));
  }

  async #pauseIfIdle(): Promise<void> {
    // A branch that has just had its result makes its next call before this.
    await nextTurn();
    if (this.#underWay.size === 0) this.#pause();
  }

  #pause(): void {
    this.#stop ??= new Stop({ kind: "pause" });
    for (const fail of this.#waiting.splice(0)) fail(this.#stop);
  }

  #assertOpen(): void {
    if (this.#stop) throw this.#stop;
    if (this.#isClosed)
      throw new NonokaError("tool_failed", "The callback that was given this context has already ended.");
  }
}
