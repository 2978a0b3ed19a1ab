import type { WorkflowContext } from "@nonoka/core";
import { placeOfResult } from "@nonoka/core/internal";
import { errorOf, type RecordedSteps } from "./recorded-steps.js";
import type { RecordedCall } from "./recording.js";

/** What the keys of the replay's own steps begin with. They are in no comparison. */
export const OWN_STEP = "nonoka replay: ";

/** An operation that the body has asked for. */
interface Held {
  /** Present once today's result is known. */
  settle?: () => void;
  /** Set for a wait. The runtime does not wake the body when its result is known, so the replay keeps ticking. */
  isPolled: boolean;
}

/**
 * Gives a workflow's body its results in the recorded order, so that each race has the winner that it had.
 *
 * The runtime lets a body run only just after giving it a result, and the body must go as far as it can before the next
 * one. So each recorded result is handed over in a "tick": a `w.sleep` of no length, whose end is such a result.
 *
 * A "rest" is a tick of one millisecond. It makes the run wait, so that the replay can answer whatever is pending.
 */
export class ResultOrder {
  /** The position in the recording of the last result that was given. */
  position: number;
  readonly #w: WorkflowContext;
  readonly #steps: RecordedSteps;
  readonly #onRest: (turn: number) => void;
  readonly #held = new Map<RecordedCall, Held>();
  readonly #dropped = new Set<RecordedCall>();
  #next = 0;
  #ticks = 0;
  #isTicking = false;
  /** How many calls have no result today, such as for want of an approval. */
  #underWay = 0;
  #restedAt = -1;

  /** `onRest` is called just before each rest. */
  constructor(w: WorkflowContext, steps: RecordedSteps, onRest: (turn: number) => void) {
    this.#w = w;
    this.#steps = steps;
    this.#onRest = onRest;
    this.position = steps.startsAt;
    // Where the recording ends, or the code parts from it, the run waits.
    void w.sleep(`${OWN_STEP}end`, "36500d");
    this.#tick();
  }

  /** Settles at the recorded call's turn, as `today` does unless that call failed. With no such call, it never does. */
  hold<T>(recorded: RecordedCall | undefined, today: Promise<T>, isPolled = false): Promise<T> {
    const result = new Promise<T>((resolve, reject) => {
      if (!recorded) return void today.catch(ignore);
      const held: Held = { isPolled };
      this.#held.set(recorded, held);
      if (!isPolled) this.#underWay++;
      const known = (settle: () => void): void => {
        if (!isPolled) this.#underWay--;
        held.settle = () => {
          const error = errorOf(recorded);
          return error ? reject(error) : settle();
        };
        if (!isPolled && recorded === this.#steps.order[this.#next]) this.#tick();
      };
      today.then(
        (value) => known(() => resolve(value)),
        (error) => known(() => reject(error)),
      );
    });
    // The body need not await it.
    result.catch(ignore);
    return result;
  }

  /** Its turn is passed over. */
  drop(recorded: RecordedCall): void {
    this.#dropped.add(recorded);
  }

  #tick(ms = 0): void {
    if (this.#isTicking) return;
    this.#isTicking = true;
    this.#w.sleep(`${OWN_STEP}${++this.#ticks}`, ms).then(() => {
      this.#isTicking = false;
      this.#giveNext();
    }, ignore);
  }

  #giveNext(): void {
    const { order } = this.#steps;
    while (this.#dropped.has(order[this.#next] as RecordedCall)) this.#next++;
    const recorded = order[this.#next];
    const held = recorded && this.#held.get(recorded);
    if (!recorded || !held) return;
    const mayEndBody = this.#next === order.length - 1 || errorOf(recorded) !== undefined;
    if (!held.settle) {
      if (held.isPolled) this.#tick();
    } else if (mayEndBody && this.#underWay > 0 && this.#restedAt < this.#next) {
      // The body's end closes its other calls, which must first get as far as they did.
      this.#restedAt = this.#next;
      this.#onRest(this.#next);
      this.#tick(1);
    } else {
      this.#held.delete(recorded);
      this.position = Math.floor(placeOfResult(recorded.call));
      if (++this.#next < order.length) this.#tick();
      held.settle();
    }
  }
}

function ignore(): void {}
