import { type CheckpointStore, type Decision, NonokaError } from "@nonoka/core";
import { memoryStore, Runner } from "@nonoka/runtime";
import { type TestClock, testClock } from "../test-clock.js";
import type { Scenario } from "./scenario.js";
import { millisecondsOf, type ScriptedEvent } from "./sends.js";

const MAX_JUMPS = 1000;

/** What outlives a crash: the disk, the time, and those who decide and send events. */
export class World {
  readonly disk: CheckpointStore;
  readonly clock: TestClock;
  /** In the order in which they were created. The first is the run's own. */
  readonly sessionIds = new Set<string>();
  /** By pending id. */
  readonly decisions: Record<string, Decision> = {};
  readonly #startedAt: number;
  readonly #endsAt: number;
  readonly #unsent: ScriptedEvent[];
  #jumps = 0;

  constructor({ events = [], runFor }: Scenario, startedAt: number) {
    if (!events.every((each) => typeof each?.afterMs === "number"))
      throw new NonokaError("invalid_argument", "Each of events must come from sends(event, data).");
    const store = memoryStore();
    this.disk = {
      ...store,
      append: (sessionId, write) => {
        this.sessionIds.add(sessionId);
        return store.append(sessionId, write);
      },
    };
    this.clock = testClock(startedAt);
    this.#startedAt = startedAt;
    this.#endsAt = runFor === undefined ? Infinity : startedAt + millisecondsOf("runFor", runFor);
    this.#unsent = events.toSorted((a, b) => a.afterMs - b.afterMs);
  }

  /** Jumps to `wakeAt`, or to the next event and sends it. False if nothing more is going to happen. */
  async moveOn(wakeAt: number): Promise<boolean> {
    const [next] = this.#unsent;
    const sendAt = next ? this.#startedAt + next.afterMs : Infinity;
    const time = Math.min(wakeAt, sendAt);
    if (time === Infinity || time > this.#endsAt) return false;
    this.clock.advance(Math.max(time - this.clock.now(), 0));
    if (sendAt < wakeAt) await this.#send(this.#unsent.shift() as ScriptedEvent);
    else if (++this.#jumps > MAX_JUMPS && this.#endsAt === Infinity)
      throw new NonokaError(
        "crash_test_failed",
        `The scenario has not ended after ${MAX_JUMPS} deadlines. Say how long it is to go on, such as with runFor: "7d".`,
      );
    return true;
  }

  async #send({ event, data, sessionId }: ScriptedEvent): Promise<void> {
    const sender = new Runner({ checkpoint: this.disk, clock: this.clock });
    const waiting: string[] = [];
    for (const id of this.sessionIds)
      if ((await sender.getSession(id, { messages: false }))?.events.includes(event.name)) waiting.push(id);
    const unnamed = waiting.length > 0 ? waiting : [...this.sessionIds].slice(0, 1);
    for (const id of sessionId === undefined ? unnamed : [sessionId]) await sender.signal(id, event, data);
  }
}
